# cmake -G Ninja -B build -DCMAKE_PREFIX_PATH=/where/hlslc/is && ninja -C build
cmake_minimum_required(VERSION 3.21)
project(game CXX)
find_package(hlslc REQUIRED)

add_executable(game main.cpp)
target_include_directories(game PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# For compiling at run time, as an editor does.
target_link_libraries(game PRIVATE hlslc::static)

hlslc_add_shader(game SOURCE shaders/mesh.hlsl PROFILE vs_6_0 OUTPUT shaders/mesh.dxil
                 HEADER shaders/mesh.hpp)
hlslc_add_shader(game SOURCE shaders/sky.hlsl PROFILE ps_6_0 OUTPUT shaders/sky.spv SPIRV
                 DEFINES HAZE=0.25 REFLECTION shaders/sky.json)
hlslc_add_shader(game SOURCE shaders/clear.hlsl PROFILE cs_6_0 OUTPUT shaders/clear.dxil
                 ENTRY clear)
