cmake_minimum_required(VERSION 3.25)
# Clang's CMake package needs the C language.
project(inlay VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror)

include(GNUInstallDirs)
include(CTest)

add_subdirectory(transpiler)
