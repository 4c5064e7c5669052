# cmake -B build -DCMAKE_PREFIX_PATH=PATH/TO/weft && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(weft_example C)

find_package(weft 0.1 REQUIRED)

weft_add_shader(scale
  SOURCE scale.hlsl
  PROFILE cs_6_0
  DEFINES OFFSET=1
  INCLUDE_DIRECTORIES include
  HEADER generated/scale.h
  REFLECTION scale.json)

add_executable(engine engine.c)
add_dependencies(engine scale)
target_include_directories(engine PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(engine PRIVATE weft::weft)
