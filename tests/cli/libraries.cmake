# The export's tests run the example program.
add_library(built_examples INTERFACE)
add_dependencies(built_examples check_port)
set_source_files_properties(cli/export_command_test.cpp PROPERTIES
  COMPILE_DEFINITIONS CHECK_PORT="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/check_port")
list(APPEND libraries built_examples)

# What the first release wrote; see format_1.h.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cli/format-1.tar.xz)
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_LIST_DIR}/format-1.tar.xz DESTINATION format-1)
set_source_files_properties(cli/format_1_test.cpp cli/failed_write_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "FORMAT_1=\"${CMAKE_CURRENT_BINARY_DIR}/format-1\";CLINICFACE_PROGRAM=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clinicface\"")
