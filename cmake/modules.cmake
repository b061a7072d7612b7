add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_program(MOLD mold)
  if(MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
  # Each shared library that is loaded without need slows every start of the program.
  add_link_options(LINKER:--as-needed)
elseif(APPLE)
  # The program runs with conda-forge's libc++, and the headers would otherwise judge by the system's, which
  # reads no floating-point number before macOS 26.
  add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
endif()

# Defines the library clinicface::NAME from the sources in the calling folder.
#   MODULES    the modules it may include
#   LIBRARIES  outside libraries, which stay out of its public headers
function(clinicface_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "MODULES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM arg_MODULES PREPEND clinicface::)

  add_library(clinicface_${name} STATIC ${sources})
  add_library(clinicface::${name} ALIAS clinicface_${name})
  target_include_directories(clinicface_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(clinicface_${name}
    PUBLIC ${arg_MODULES} deps::eigen nlohmann_json::nlohmann_json
    PRIVATE ${arg_LIBRARIES})
endfunction()
