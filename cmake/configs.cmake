# Writes the files of configs/ as one string literal, which src/stages/config.cpp includes, so that an
# installed program needs none of them.
file(GLOB config_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${config_files})
set(configs "{}")
foreach(config_file IN LISTS config_files)
  cmake_path(GET config_file STEM name)
  file(READ ${config_file} text)
  string(JSON configs SET ${configs} ${name} ${text})
endforeach()
file(CONFIGURE OUTPUT builtin_configs.inc CONTENT "R\"json(${configs})json\"\n")
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/stages/config.cpp
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
