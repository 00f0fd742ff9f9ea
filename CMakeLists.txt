cmake_minimum_required(VERSION 3.25)
# Clang's CMake package needs the C language.
project(inlay VERSION 0.1.0 LANGUAGES C CXX)

option(INLAY_BUILD_TRANSPILER "Build the transpiler, which needs Clang's libraries" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
include(GNUInstallDirs)

# A project that includes this one keeps its own build type, compiler launcher, warnings and tests.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  find_program(INLAY_CCACHE ccache)
  if(INLAY_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${INLAY_CCACHE})
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  # Options of a directory are not exported with its targets.
  add_compile_options(-Wall -Wextra -Werror)
  include(CTest)
endif()

add_subdirectory(runtime)
if(INLAY_BUILD_TRANSPILER)
  add_subdirectory(transpiler)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  add_subdirectory(test/runtime)
  if(INLAY_BUILD_TRANSPILER)
    add_subdirectory(test/differential)
  endif()
endif()
