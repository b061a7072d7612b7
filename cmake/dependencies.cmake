# Every outside library, as an imported target. environment.yml pins the versions.

find_package(Threads REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(indicators CONFIG REQUIRED)
find_package(inja CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(OpenCV CONFIG REQUIRED COMPONENTS core dnn imgcodecs imgproc objdetect)
find_package(Protobuf CONFIG REQUIRED)
find_package(ONNX CONFIG REQUIRED)

# Defines deps::NAME for a library whose package has no usable CMake files.
function(import_library name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(deps::${name} UNKNOWN IMPORTED)
  set_target_properties(deps::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

import_library(curl curl/curl.h)
import_library(dlib dlib/matrix.h)
import_library(heif libheif/heif.h)
import_library(iconv iconv.h)
import_library(jpeg jpeglib.h)
import_library(omp omp.h)
import_library(onnxruntime onnxruntime/core/session/onnxruntime_cxx_api.h)
import_library(sodium sodium.h)
import_library(sqlite3 sqlite3.h)
import_library(xxhash xxhash.h)
import_library(zip zip.h)

find_path(BOOST_INCLUDE_DIR boost/hash2/sha2.hpp REQUIRED)
add_library(deps::boost INTERFACE IMPORTED)
target_include_directories(deps::boost INTERFACE ${BOOST_INCLUDE_DIR})

include(${CMAKE_CURRENT_LIST_DIR}/libtorch.cmake)

# The compiler targets a baseline CPU, so large matrix products go to a BLAS that picks its kernels
# at run time.
find_library(BLAS_LIBRARY blas REQUIRED)
add_library(deps::eigen INTERFACE IMPORTED)
target_link_libraries(deps::eigen INTERFACE Eigen3::Eigen ${BLAS_LIBRARY})
target_compile_definitions(deps::eigen INTERFACE EIGEN_USE_BLAS)
find_library(LAPACK_LIBRARY lapack REQUIRED)
