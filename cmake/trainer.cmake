# The program with `train`, `embed`, `generate --crops` and `doctor` alone. It needs LibTorch, and the headers
# that `scripts/build --trainer` gathers. docs/gpu.md says how to use it.

include(cmake/libtorch.cmake)
find_package(Threads REQUIRED)
find_path(HEADERS_DIR Eigen/Core PATHS ${PROJECT_SOURCE_DIR}/build-headers NO_DEFAULT_PATH REQUIRED)

include_directories(include)
include_directories(SYSTEM ${HEADERS_DIR})
add_compile_definitions(CLINICFACE_TRAINER FMT_HEADER_ONLY XXH_INLINE_ALL)
# Without a BLAS, Eigen's products are only as wide as the compiler may assume. A GPU server has AVX2.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-march=x86-64-v3)
endif()

function(list_sources variable)
  list(TRANSFORM ARGN PREPEND src/)
  list(TRANSFORM ARGN APPEND .cpp)
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# A library of its own, since Python's torch brings another copy of fmt among its headers.
list_sources(backend backend/*)
list(FILTER backend EXCLUDE REGEX "torchscript")
add_library(backend OBJECT ${backend})
target_link_libraries(backend PRIVATE deps::torch)

list_sources(sources
  core/* dataset/* network/* synthetic/* training/*
  evaluation/all_pairs evaluation/histogram matching/scores
  pretrained/files pretrained/pickle pretrained/weight_file
  stages/config stages/doctor stages/embed stages/embedding_cache stages/engine stages/generate_crops
  stages/generated_truth stages/lineage stages/load_dataset stages/models stages/prepared stages/runs stages/split stages/train
  stages/workspace
  cli/commands cli/doctor_command cli/embed_command cli/generate_command cli/invocation cli/main cli/program
  cli/stop_signal cli/text_table cli/train_command)
add_executable(clinicface ${sources})
target_link_libraries(clinicface PRIVATE backend Threads::Threads)

include(cmake/configs.cmake)
set_property(SOURCE src/core/version.cpp PROPERTY COMPILE_DEFINITIONS CLINICFACE_VERSION="${PROJECT_VERSION}")
