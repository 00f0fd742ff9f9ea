find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_package(CUDAToolkit 12 QUIET)
find_program(INLAY_TEST_CLANG NAMES clang++-22 clang++-19 clang++)
find_program(INLAY_TEST_SHLIBDEPS dpkg-shlibdeps)

set(environment
  INLAY_TEST_CLANG=${INLAY_TEST_CLANG}
  INLAY_TEST_BUILD=${PROJECT_BINARY_DIR}
  INLAY_TEST_OWN_CMAKE=${CMAKE_COMMAND}
  INLAY_TEST_TRANSPILER=$<TARGET_FILE:inlay::inlay>
  INLAY_TEST_PACKAGE_HAS_TRANSPILER=$<BOOL:${INLAY_BUILD_TRANSPILER}>)
if(CUDAToolkit_FOUND)
  list(APPEND environment
    INLAY_TEST_STAND_IN=$<TARGET_FILE:inlay_preloaded_driver> INLAY_TEST_NVRTC=libnvrtc.so.${CUDAToolkit_VERSION_MAJOR})
endif()

function(add_classes script)
  foreach(class IN LISTS ARGN)
    add_test(NAME cmake.${class} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${class})
    set_tests_properties(cmake.${class} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
endfunction()

add_classes(add_kernels_test.py
  InstalledWithNinjaAndGcc BuildTreeWithMakeAndClang ScannedWithNinjaAndClang Subdirectory Targets SharedLibraries
  LibraryFileInSources
  RelativeSources Mistakes)
add_classes(deployment_test.py MovedPrefix Specializing Deb Precompiled)
add_classes(manual_test.py Manual)
if(NOT INLAY_TEST_SHLIBDEPS)
  set_tests_properties(cmake.Deb PROPERTIES DISABLED ON)
endif()

# These are never built here. This puts their sources in the compile database, for the lint.
add_subdirectory(project EXCLUDE_FROM_ALL)
if(NOT CUDAToolkit_FOUND)
  set_tests_properties(cmake.Precompiled PROPERTIES DISABLED ON)
  return()
endif()
add_subdirectory(precompiled EXCLUDE_FROM_ALL)

# Only scripts/gpu-check builds this.
set(architectures 75 80 90)
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND architectures 100 120)
endif()
add_executable(precompiled_kernels EXCLUDE_FROM_ALL precompiled/on_gpu.cpp)
inlay_add_kernels(precompiled_kernels SOURCES precompiled/listed.cpp CONFIG precompiled/inlay.yaml
  PRECOMPILE ${architectures})
add_to_gpu_check(precompiled_kernels)
