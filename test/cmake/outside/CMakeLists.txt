# A user's project round a copy of one of the samples, in the folder "sample".
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

if(INLAY_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(inlay GIT_REPOSITORY "${INLAY_GIT_URL}" GIT_TAG "${INLAY_GIT_TAG}")
  FetchContent_MakeAvailable(inlay)
else()
  find_package(inlay REQUIRED)
endif()
add_subdirectory(sample)
