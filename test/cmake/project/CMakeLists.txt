# A user's project whose flags come from every place that CMake has for them.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(INLAY_SOURCE)
  add_subdirectory("${INLAY_SOURCE}" inlay)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(inlay 0.1 REQUIRED)
endif()

add_executable(app main.cpp)
inlay_add_kernels(app SOURCES main.cpp second.cpp CONFIG inlay.yaml INLINE none
  BODIES_FROM consumer::physics OUTPUT generated/kernels.cu)

# All of this follows the call.
add_subdirectory(physics)
target_link_libraries(app consumer::physics)
set_target_properties(app PROPERTIES CXX_STANDARD 23)
string(APPEND CMAKE_CXX_FLAGS " -DFROM_CXX_FLAGS=1")
set(FROM_TARGET 2 CACHE STRING "")
target_compile_definitions(app PRIVATE FROM_TARGET=${FROM_TARGET} [=[AWKWARD="a $b\\\"[c]"]=])
target_compile_options(app PRIVATE -Wall -Wextra -Werror
  "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-D FROM_OPTION=3>" $<$<CXX_COMPILER_ID:GNU>:-Wlogical-op>)
set_source_files_properties(second.cpp PROPERTIES COMPILE_DEFINITIONS FROM_SOURCE=4)
