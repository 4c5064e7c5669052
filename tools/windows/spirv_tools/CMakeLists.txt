# SPIRV-Tools' core library, by its own CMake files, since how its tables are generated changes with
# its version. libraries.py sets TREE, ENVIRONMENT and the compiler.

cmake_minimum_required(VERSION 3.22)
project(spirv_tools_for_weft C CXX)

set(SPIRV_SKIP_EXECUTABLES ON CACHE BOOL "")
set(SPIRV_SKIP_TESTS ON CACHE BOOL "")
set(SPIRV_WERROR OFF CACHE BOOL "")
set(Python3_EXECUTABLE ${ENVIRONMENT}/bin/python3)

if(NOT EXISTS ${TREE}/external/spirv-headers/include)
  set(SPIRV-Headers_SOURCE_DIR ${ENVIRONMENT})
endif()

add_subdirectory(${TREE} tree EXCLUDE_FROM_ALL)
target_precompile_headers(SPIRV-Tools-static PRIVATE ${TREE}/source/val/validation_state.h)
set_target_properties(SPIRV-Tools-static PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}
  EXCLUDE_FROM_ALL OFF)
