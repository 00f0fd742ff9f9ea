# The stand-in driver's GPU is sm_90, so one library is precompiled for it and one is not.
cmake_minimum_required(VERSION 3.25)
project(precompiled LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(inlay REQUIRED)
endif()

add_library(listed STATIC)
inlay_add_kernels(listed SOURCES listed.cpp CONFIG inlay.yaml PRECOMPILE 80 sm_90)
add_library(unlisted SHARED)
inlay_add_kernels(unlisted SOURCES unlisted.cpp PRECOMPILE 80)
add_executable(carrier main.cpp)
target_link_libraries(carrier PRIVATE listed unlisted)
