# `cmake --install build --prefix DIR` gives the program, its configs and manual, and the libraries as a CMake package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(clinicface PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS clinicface)
install(DIRECTORY configs docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/clinicface)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/clinicface)
install(FILES data/README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/clinicface/data)
install(DIRECTORY include/clinicface TYPE INCLUDE)

foreach(module_file IN LISTS module_files)
  cmake_path(GET module_file PARENT_PATH module_folder)
  cmake_path(GET module_folder FILENAME name)
  set_target_properties(clinicface_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(clinicface_${name} INTERFACE cxx_std_20)
  install(TARGETS clinicface_${name} EXPORT clinicface INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clinicface)
install(EXPORT clinicface NAMESPACE clinicface:: FILE targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(clinicface-config-version.cmake COMPATIBILITY SameMinorVersion)
cmake_path(GET onnxruntime_INCLUDE_DIR PARENT_PATH environment_prefix)
configure_file(cmake/clinicface-config.cmake.in clinicface-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clinicface-config.cmake cmake/dependencies.cmake cmake/libtorch.cmake
  ${PROJECT_BINARY_DIR}/clinicface-config-version.cmake DESTINATION ${package_folder})
