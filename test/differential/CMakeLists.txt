find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

function(add_differential_test name script)
  add_test(NAME differential.${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} --inlay $<TARGET_FILE:inlay::inlay> ${ARGN})
endfunction()

if(TARGET inlay_nvrtc_check)
  find_package(CUDAToolkit REQUIRED)
  set(cuda_options --nvcc ${CUDAToolkit_NVCC_EXECUTABLE} --nvrtc-check $<TARGET_FILE:inlay_nvrtc_check>)
else()
  set(cuda_options --quick)
  # Stands for the steps that --quick leaves out.
  add_test(NAME differential.cuda
    COMMAND sh -c "echo 'nvcc and NVRTC need the CUDA Toolkit' && test \"$CI\" != true && exit 77")
  set_tests_properties(differential.cuda PROPERTIES SKIP_RETURN_CODE 77)
endif()
set(differential_cuda_options ${cuda_options} PARENT_SCOPE)  # for test/programs

add_differential_test(cases run_cases.py --alternate ${cuda_options})
# The optimiser of CUDA 13.0 divides by zero on the valid code of seed 19.
add_differential_test(generated generate.py --seeds 20:56 ${cuda_options})
add_differential_test(graphs generate_graphs.py --runtime $<TARGET_FILE:inlay::runtime> --seeds 0:24 ${cuda_options})
add_differential_test(simulations generate_simulations.py --runtime $<TARGET_FILE:inlay::runtime> --seeds 0:20 ${cuda_options})
add_differential_test(loops generate_loops.py --runtime $<TARGET_FILE:inlay::runtime> --seeds 0:30 ${cuda_options})
add_differential_test(packs generate_loops.py --packs --runtime $<TARGET_FILE:inlay::runtime> --seeds 0:50 ${cuda_options})
add_differential_test(errors run_errors.py)
# These two use every core themselves.
set_tests_properties(differential.cases differential.generated PROPERTIES RUN_SERIAL TRUE)
