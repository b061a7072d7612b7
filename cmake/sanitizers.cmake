# The presets `asan` and `tsan` set this, and choose Clang. docs/testing.md describes them.
set(CLINICFACE_SANITIZERS "" CACHE STRING "What to give -fsanitize=, such as address,undefined")

if(CLINICFACE_SANITIZERS)
  add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer
    -fsanitize=${CLINICFACE_SANITIZERS} -fno-sanitize-recover=all
    -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-ignorelist.txt)
  add_link_options(-fsanitize=${CLINICFACE_SANITIZERS})
  # Checks each index into a vector, span or string_view, which AddressSanitizer cannot do in a mapped file.
  add_compile_definitions(_GLIBCXX_ASSERTIONS _LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST)
endif()
