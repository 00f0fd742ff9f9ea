# The tests that every sample and launch program gets, and the folder that scripts/gpu-check carries to a GPU.
find_package(CUDAToolkit 12 QUIET)

set(gpu_check COMPONENT gpu-check EXCLUDE_FROM_ALL)
install(TARGETS inlay_runtime LIBRARY DESTINATION lib ${gpu_check} NAMELINK_SKIP)
if(TARGET inlay_specialize)
  install(TARGETS inlay_specialize LIBRARY DESTINATION lib ${gpu_check} NAMELINK_SKIP)
endif()
install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/gpu-check-run DESTINATION . RENAME run ${gpu_check})
add_custom_target(device-programs)
add_dependencies(device-programs inlay_device_test)

function(add_to_gpu_check target)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
  install(TARGETS ${target} RUNTIME DESTINATION programs ${gpu_check})
  add_dependencies(device-programs ${target})
endfunction()

# Runs `target` as the test `name`, and again on the stand-in driver, and adds its compile tests.
function(add_device_tests name target)
  set(cache INLAY_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache INLAY_VERIFY_TREE=1)
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${cache}")
  add_to_gpu_check(${target})

  if(NOT CUDAToolkit_FOUND)
    add_test(NAME ${name}.cuda COMMAND sh -c "echo 'no CUDA Toolkit'; test \"$CI\" = true && exit 1; exit 77")
    set_tests_properties(${name}.cuda PROPERTIES SKIP_RETURN_CODE 77)
    return()
  endif()
  add_test(NAME ${name}.stand_in COMMAND ${target})
  set_tests_properties(${name}.stand_in PROPERTIES
    ENVIRONMENT "${cache};INLAY_DEVICE=cuda;LD_PRELOAD=$<TARGET_FILE_NAME:inlay_preloaded_driver>"
    ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:inlay_preloaded_driver>)
  add_compile_tests(${name} ${target} ${ARGN})
endfunction()

# Has nvcc and NVRTC compile the .cu files of `target` without a warning. Further arguments are folders that hold
# intrinsic headers.
function(add_compile_tests name target)
  if(NOT CUDAToolkit_FOUND)
    return()
  endif()
  get_target_property(generated ${target} INLAY_OUTPUTS)
  list(TRANSFORM ARGN PREPEND -I OUTPUT_VARIABLE includes)
  add_test(NAME ${name}.nvrtc COMMAND inlay_nvrtc_check ${includes} ${generated})
  add_test(NAME ${name}.nvcc
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -arch=sm_90 -Werror=all-warnings ${includes} -c ${generated})
endfunction()
