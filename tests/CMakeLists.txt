find_package(Catch2 3 CONFIG REQUIRED)

# Test code is large and rarely hot, so a light optimisation level shortens the build.
add_compile_options(-Og)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PRIVATE CLINICFACE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC clinicface::core Catch2::Catch2WithMain)

# One program a folder, NAME_tests. A folder's libraries.cmake may list more libraries in `libraries`.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(name IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT sources OR NOT TARGET clinicface::${name})
    continue()
  endif()
  set(libraries "")
  include(${name}/libraries.cmake OPTIONAL)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE clinicface::${name} test_support ${libraries})
  # Catch2 exits with 4 when it has skipped every test.
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 4)
endforeach()

# Some tests stop the built program with a signal.
add_dependencies(cli_tests clinicface)
set_property(SOURCE cli/train_command_test.cpp PROPERTY COMPILE_DEFINITIONS
  CLINICFACE_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clinicface")

# For ThreadSanitizer, which should not have to build every module: so the cropping's sources are named here.
set(cropping crop_cache.cpp crop_photos.cpp prepared.cpp workspace.cpp)
list(TRANSFORM cropping PREPEND ${PROJECT_SOURCE_DIR}/src/stages/)
add_executable(threads_tests threads/threads_test.cpp ${cropping})
target_include_directories(threads_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(threads_tests PRIVATE test_support deps::zip
  clinicface::evaluation clinicface::intake clinicface::pretrained clinicface::synthetic clinicface::vision)
add_test(NAME threads COMMAND threads_tests)
