# The benchmark. Only scripts/bench and scripts/gpu-check --bench build it; its one test needs none of its programs.
find_package(benchmark REQUIRED CONFIG)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_package(CUDAToolkit 12 QUIET)
set(INLAY_BENCH_ARCHITECTURE sm_90 CACHE STRING "The oldest GPU that the benchmark's CUDA baselines run on")

include_directories(. ${PROJECT_SOURCE_DIR}/samples ${PROJECT_SOURCE_DIR}/test)

file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp launch/inlay.cpp agents/inlay.cpp */layout.cpp)
add_executable(inlay_bench EXCLUDE_FROM_ALL ${harness})
# The OpenMP library calls back into the program.
set_target_properties(inlay_bench PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(inlay_bench PRIVATE benchmark::benchmark)

# bench.py compiles these where they run. The target puts them in the compile database, for clang-tidy.
file(GLOB openmp CONFIGURE_DEPENDS */openmp.cpp */ordinary.cpp)
add_library(inlay_bench_openmp OBJECT EXCLUDE_FROM_ALL ${openmp})
target_compile_options(inlay_bench_openmp PRIVATE -fopenmp)

function(add_cuda_baseline source)
  cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
  string(MAKE_C_IDENTIFIER ${name} object)
  add_custom_command(OUTPUT ${object}.o
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -O3 -arch=${INLAY_BENCH_ARCHITECTURE}
            -Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror -I${CMAKE_CURRENT_SOURCE_DIR}
            -MD -MF ${object}.d -c ${source} -o ${object}.o
    DEPENDS ${source}
    DEPFILE ${object}.d
    COMMENT "Compiling ${name}"
    VERBATIM)
  target_sources(inlay_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${object}.o)
endfunction()

# Each has its own .cu, so that a process compiles only what it measures.
foreach(workload pipeline ode filter reduction heat options pathtracer textbook solids histogram scatter allocation transfer)
  set(config "")
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${workload}/inlay.yaml)
    set(config CONFIG ${workload}/inlay.yaml)
  endif()
  if(workload MATCHES "^(options|pathtracer|textbook|solids)$")
    list(APPEND config SPECIALIZE)
  endif()
  inlay_add_kernels(inlay_bench SOURCES ${workload}/inlay.cpp ${config} OUTPUT ${workload}.cu)
endforeach()
inlay_add_kernels(inlay_bench SOURCES pipeline/map.cpp OUTPUT map.cu)

add_library(inlay_bench_scale STATIC EXCLUDE_FROM_ALL)
inlay_add_kernels(inlay_bench_scale SOURCES launch/scale.cpp)
add_executable(inlay_bench_first EXCLUDE_FROM_ALL launch/first.cpp)
add_executable(inlay_bench_allocations EXCLUDE_FROM_ALL launch/allocations.cpp launch/counters.cpp)

add_library(inlay_bench_agents STATIC EXCLUDE_FROM_ALL)
inlay_add_kernels(inlay_bench_agents SOURCES agents/step.cpp CONFIG agents/inlay.yaml)
target_compile_options(inlay_bench_agents PRIVATE -Wno-unknown-pragmas)
add_executable(inlay_bench_upload EXCLUDE_FROM_ALL agents/upload.cpp)

add_executable(inlay_bench_specialising EXCLUDE_FROM_ALL)
inlay_add_kernels(inlay_bench_specialising SOURCES solids/specialising.cpp CONFIG solids/inlay.yaml SPECIALIZE)

set(programs inlay_bench inlay_bench_first inlay_bench_allocations inlay_bench_upload inlay_bench_specialising)
foreach(program IN LISTS programs)
  target_link_libraries(${program} PRIVATE inlay_bench_scale inlay_bench_agents ${CMAKE_DL_LIBS})
endforeach()
add_custom_target(bench-programs)
add_dependencies(bench-programs ${programs})

file(GENERATE OUTPUT inlay.path CONTENT $<TARGET_FILE:inlay::inlay>)
if(CUDAToolkit_FOUND)
  file(GENERATE OUTPUT nvcc.path CONTENT ${CUDAToolkit_NVCC_EXECUTABLE})
  file(GLOB baselines CONFIGURE_DEPENDS */*.cu)
  foreach(baseline IN LISTS baselines)
    add_cuda_baseline(${baseline})
  endforeach()
  target_link_libraries(inlay_bench PRIVATE CUDA::cudart_static)
  add_test(NAME bench.machine_code COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/machine_code_test.py
    --inlay $<TARGET_FILE:inlay::inlay> --nvcc ${CUDAToolkit_NVCC_EXECUTABLE})
else()
  add_test(NAME bench.machine_code COMMAND sh -c "echo 'no CUDA Toolkit'; test \"$CI\" = true && exit 1; exit 77")
  set_tests_properties(bench.machine_code PROPERTIES SKIP_RETURN_CODE 77)
endif()

# What scripts/gpu-check --bench adds to its folder. Debian has Google Benchmark only as a shared library.
set(carried COMPONENT gpu-check-bench EXCLUDE_FROM_ALL)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS ${programs} RUNTIME DESTINATION bench ${carried})
install(TARGETS inlay_runtime inlay_specialize LIBRARY DESTINATION lib ${carried} NAMELINK_SKIP)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/gpu-check-run DESTINATION . RENAME run ${carried})
install(DIRECTORY ./ DESTINATION bench ${carried}
  FILES_MATCHING PATTERN *.py PATTERN *.hpp PATTERN openmp.cpp PATTERN ordinary.cpp PATTERN __pycache__ EXCLUDE)
# The classes that ordinary.cpp includes.
foreach(sample options pathtracer textbook)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/samples/${sample} DESTINATION bench ${carried} FILES_MATCHING PATTERN *.hpp)
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/test/programs/solids.hpp DESTINATION bench/programs ${carried})
get_target_property(library_type benchmark::benchmark TYPE)
if(library_type STREQUAL SHARED_LIBRARY)
  install(IMPORTED_RUNTIME_ARTIFACTS benchmark::benchmark LIBRARY DESTINATION lib ${carried})
endif()
