# A program for each family of parsers, fuzz_NAME. Under AddressSanitizer it is a libFuzzer target.
# In any other build it is a test, which runs the seeds and some damaged copies of them.
add_compile_options(-Og)

add_library(fuzz_harness OBJECT harness.cpp)
target_include_directories(fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_harness PUBLIC test_support deps::zip)

if(CLINICFACE_SANITIZERS MATCHES address)
  add_library(fuzz_driver OBJECT libfuzzer_entry.cpp)
  target_link_options(fuzz_driver INTERFACE -fsanitize=fuzzer)
  # Only the parsers report their coverage, since that slows the code down.
  foreach(pattern core/csv core/date core/json core/settings core/text dataset/* intake/* pretrained/*
      network/safetensors gallery/encoding gallery/key release/manifest training/state vision/jpeg_decoder)
    cmake_path(GET pattern PARENT_PATH module)
    file(GLOB sources ${PROJECT_SOURCE_DIR}/src/${pattern}.cpp)
    set_property(SOURCE ${sources} TARGET_DIRECTORY clinicface_${module}
      APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  endforeach()
else()
  add_library(fuzz_driver OBJECT replay.cpp libfuzzer_entry.cpp)
endif()
target_link_libraries(fuzz_driver PRIVATE fuzz_harness)

function(fuzz_target name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_driver fuzz_harness ${ARGN})
  if(NOT CLINICFACE_SANITIZERS MATCHES address)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name})
  endif()
endfunction()

fuzz_target(pickles clinicface::pretrained)
fuzz_target(safetensors clinicface::network)
fuzz_target(npy clinicface::dataset)
fuzz_target(tables clinicface::intake)
fuzz_target(dates clinicface::intake clinicface::vision opencv_core)
fuzz_target(stores clinicface::dataset clinicface::gallery clinicface::release clinicface::training)
