find_package(GTest REQUIRED CONFIG)
find_package(CUDAToolkit 12 QUIET)

add_library(inlay_runtime_internals INTERFACE)
target_include_directories(inlay_runtime_internals INTERFACE ${PROJECT_SOURCE_DIR}/runtime/src)
target_link_libraries(inlay_runtime_internals INTERFACE inlay::runtime)

# The tests' own code is not worth optimising, and compiles much faster without.
add_compile_options(-O0)

add_library(inlay_test_tables STATIC tables.cpp)
target_include_directories(inlay_test_tables PUBLIC .)
target_link_libraries(inlay_test_tables PUBLIC inlay_runtime_internals GTest::gmock)

# These hold on every device.
file(GLOB launch_tests CONFIGURE_DEPENDS *_test.cpp)
list(FILTER launch_tests EXCLUDE REGEX "/(cpu|cuda)_[^/]*$")
add_library(inlay_launch_tests OBJECT ${launch_tests})
target_link_libraries(inlay_launch_tests PUBLIC inlay_test_tables)
target_precompile_headers(inlay_launch_tests PRIVATE <gmock/gmock.h> <inlay/runtime.hpp>)
set_property(SOURCE released_test.cpp PROPERTY COMPILE_DEFINITIONS
  INLAY_RELEASED="${CMAKE_CURRENT_SOURCE_DIR}/released")
set_property(SOURCE vocabulary_test.cpp PROPERTY COMPILE_DEFINITIONS
  INLAY_VOCABULARY_CU="${CMAKE_CURRENT_SOURCE_DIR}/vocabulary.cu")

add_library(inlay_test_entry OBJECT separate_entry.cpp)
set_target_properties(inlay_test_entry PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(inlay_test_entry PUBLIC inlay::runtime)
add_library(inlay_test_archive STATIC $<TARGET_OBJECTS:inlay_test_entry>)
add_library(inlay_test_plugin MODULE)
target_link_libraries(inlay_test_plugin PRIVATE inlay_test_entry)

add_executable(inlay_cpu_test cpu_test.cpp cpu_cache_test.cpp cpu_threads_test.cpp)
target_link_libraries(inlay_cpu_test PRIVATE inlay_test_archive inlay_launch_tests GTest::gmock_main)
target_compile_definitions(inlay_cpu_test PRIVATE
  INLAY_HOST_COMPILER="${CMAKE_CXX_COMPILER}" INLAY_TEST_PLUGIN="$<TARGET_FILE:inlay_test_plugin>")
add_dependencies(inlay_cpu_test inlay_test_plugin)
# One process for each device, so that the tests share their compiled kernels.
add_test(NAME runtime.cpu COMMAND inlay_cpu_test)
set_tests_properties(runtime.cpu PROPERTIES ENVIRONMENT INLAY_DEVICE=cpu)

# What only a real GPU can confirm. It needs no file and takes any INLAY_DEVICE, so scripts/gpu-check carries it.
file(GLOB device_tests CONFIGURE_DEPENDS device/*_test.cpp)
list(FILTER device_tests EXCLUDE REGEX /cudart_test.cpp$)
add_executable(inlay_device_test ${device_tests})
target_link_libraries(inlay_device_test PRIVATE inlay_test_tables GTest::gmock_main)
target_precompile_headers(inlay_device_test PRIVATE <gmock/gmock.h> <inlay/runtime.hpp>)
set_target_properties(inlay_device_test PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS inlay_device_test RUNTIME DESTINATION programs COMPONENT gpu-check EXCLUDE_FROM_ALL)
add_test(NAME runtime.device COMMAND inlay_device_test)

if(NOT CUDAToolkit_FOUND)
  add_test(NAME runtime.cuda COMMAND sh -c "echo 'no CUDA Toolkit'; test \"$CI\" = true && exit 1; exit 77")
  set_tests_properties(runtime.cuda PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

if(TARGET CUDA::cudart_static)
  target_sources(inlay_device_test PRIVATE device/cudart_test.cpp)
  target_link_libraries(inlay_device_test PRIVATE CUDA::cudart_static)
endif()

add_library(inlay_stand_in_driver SHARED stand_in_driver.cpp)
set_target_properties(inlay_stand_in_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stand_in)
target_include_directories(inlay_stand_in_driver SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})

add_library(inlay_play_on_cpu OBJECT play_on_cpu.cpp)
set_target_properties(inlay_play_on_cpu PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(inlay_play_on_cpu PUBLIC inlay_runtime_internals inlay_stand_in_driver)

add_library(inlay_preloaded_driver MODULE preloaded_driver.cpp)
set_target_properties(inlay_preloaded_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stand_in)
target_link_libraries(inlay_preloaded_driver PRIVATE inlay_play_on_cpu)

add_test(NAME runtime.device.stand_in COMMAND inlay_device_test)
set_tests_properties(runtime.device.stand_in PROPERTIES
  ENVIRONMENT "INLAY_DEVICE=cuda;LD_PRELOAD=$<TARGET_FILE_NAME:inlay_preloaded_driver>"
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:inlay_preloaded_driver>)

add_executable(inlay_cuda_test cuda_test.cpp cuda_deployment_test.cpp cuda_failures_test.cpp cuda_kernels_test.cpp
  cuda_streams_test.cpp cuda_tiling_test.cpp)
target_link_libraries(inlay_cuda_test PRIVATE inlay_launch_tests inlay_play_on_cpu)
add_test(NAME runtime.cuda COMMAND inlay_cuda_test)
set_tests_properties(runtime.cuda PROPERTIES
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:inlay_stand_in_driver>)

add_library(inlay_stand_in_nvrtc SHARED stand_in_nvrtc.cpp)
set_target_properties(inlay_stand_in_nvrtc PROPERTIES
  OUTPUT_NAME nvrtc SOVERSION ${CUDAToolkit_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stand_in_nvrtc)
target_include_directories(inlay_stand_in_nvrtc SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
add_executable(inlay_nvrtc_test cuda_nvrtc_test.cpp)
target_link_libraries(inlay_nvrtc_test PRIVATE inlay_stand_in_nvrtc inlay_runtime_internals GTest::gmock_main)
add_test(NAME runtime.nvrtc_failures COMMAND inlay_nvrtc_test)
set_tests_properties(runtime.nvrtc_failures PROPERTIES
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:inlay_stand_in_nvrtc>)

add_executable(inlay_nvrtc_check nvrtc_check.cpp)
target_link_libraries(inlay_nvrtc_check PRIVATE inlay_runtime_internals)
add_test(NAME runtime.nvrtc_check_accepts COMMAND inlay_nvrtc_check ${CMAKE_CURRENT_SOURCE_DIR}/vocabulary.cu)
add_test(NAME runtime.nvrtc_check_refuses COMMAND inlay_nvrtc_check ${CMAKE_CURRENT_SOURCE_DIR}/warning.cu)
set_tests_properties(runtime.nvrtc_check_refuses PROPERTIES WILL_FAIL ON)
