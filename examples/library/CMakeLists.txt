# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
# Without CMake: cc use_library.c $(pkg-config --cflags --libs ridgepoint)
cmake_minimum_required(VERSION 3.10)
project(use_library LANGUAGES C)

find_package(ridgepoint 0.1 REQUIRED)
add_executable(use_library use_library.c)
target_link_libraries(use_library PRIVATE ridgepoint::ridgepoint)
