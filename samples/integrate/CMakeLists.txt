add_executable(integrate)
inlay_add_kernels(integrate SOURCES integrate.cpp CONFIG inlay.yaml)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME samples.integrate.command_line
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/integrate_test.py $<TARGET_FILE:integrate>)
set_tests_properties(samples.integrate.command_line
  PROPERTIES ENVIRONMENT INLAY_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
