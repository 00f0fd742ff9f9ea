find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
foreach(program IN LISTS programs)
  cmake_path(REMOVE_EXTENSION program OUTPUT_VARIABLE name)
  string(REPLACE / . name ${name})
  # Each mode costs a whole build, so these run in the default one.
  add_test(NAME programs.${name}
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/test/differential/run_programs.py
            --inlay $<TARGET_FILE:inlay::inlay> --runtime $<TARGET_FILE:inlay::runtime> --modes bound
            ${differential_cuda_options} ${CMAKE_CURRENT_SOURCE_DIR}/${program})
endforeach()
