cmake_minimum_required(VERSION 3.25)
project(clinicface VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -ftree-vectorize -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(CTest)
include(cmake/modules.cmake)
include(cmake/sanitizers.cmake)

option(CLINICFACE_TRAINER "Build only what a GPU server needs, with LibTorch as the one library" OFF)
if(CLINICFACE_TRAINER)
  include(cmake/trainer.cmake)
  return()
endif()

include(cmake/dependencies.cmake)

# A module is any folder of src/ with a CMakeLists.txt; docs/architecture.md lists them.
file(GLOB module_files CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(module_file IN LISTS module_files)
  cmake_path(GET module_file PARENT_PATH module_folder)
  add_subdirectory(${module_folder})
endforeach()

add_subdirectory(benchmarks)
add_subdirectory(examples/library)
include(cmake/install.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()
