# Defines deps::torch from the LibTorch on CMAKE_PREFIX_PATH: conda-forge's, or the folder of Python's torch.
# LibTorch's own CMake package is not used, since a CUDA build of it asks for nvcc, which nothing here needs.

find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
cmake_path(GET TORCH_INCLUDE_DIR PARENT_PATH torch_prefix)
foreach(library IN ITEMS torch_cpu c10 torch_cuda c10_cuda)
  find_library(${library}_LIBRARY ${library} PATHS ${torch_prefix}/lib NO_DEFAULT_PATH)
endforeach()

add_library(deps::torch INTERFACE IMPORTED)
target_include_directories(deps::torch INTERFACE ${TORCH_INCLUDE_DIR} ${TORCH_INCLUDE_DIR}/torch/csrc/api/include)
target_link_libraries(deps::torch INTERFACE ${torch_cpu_LIBRARY} ${c10_LIBRARY})

if(torch_cuda_LIBRARY)
  # Loading the library registers the CUDA kernels, even when nothing calls it by name.
  target_link_libraries(deps::torch INTERFACE
    -Wl,--push-state,--no-as-needed ${torch_cuda_LIBRARY} ${c10_cuda_LIBRARY} -Wl,--pop-state)
  find_path(CUDA_INCLUDE_DIR crt/host_config.h HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES include)
  if(CUDA_INCLUDE_DIR)
    target_include_directories(deps::torch INTERFACE ${CUDA_INCLUDE_DIR})
    target_compile_definitions(deps::torch INTERFACE CLINICFACE_CUDA_GRAPHS)
  else()
    message(STATUS "CUDA's headers were not found under CUDA_HOME, so train.gpu.graphs will be refused")
  endif()
endif()
