# Every module but the command line meets here.
file(GLOB module_files RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/*/CMakeLists.txt)
list(TRANSFORM module_files REPLACE "/.*" "" OUTPUT_VARIABLE modules)
list(REMOVE_ITEM modules stages cli)
clinicface_module(stages MODULES ${modules})

include(${PROJECT_SOURCE_DIR}/cmake/configs.cmake)

set_property(SOURCE doctor.cpp PROPERTY COMPILE_DEFINITIONS
  CLINICFACE_ONNX_VERSION="${ONNX_VERSION}"
  CLINICFACE_OPENCV_VERSION="${OpenCV_VERSION}")
