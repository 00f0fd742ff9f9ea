set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND OR NOT MPIEXEC_EXECUTABLE)
  add_test(NAME samples.integrate_mpi COMMAND sh -c "echo 'no MPI; run: scripts/setup mpi'; exit 77")
  set_tests_properties(samples.integrate_mpi PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

add_executable(integrate_mpi)
inlay_add_kernels(integrate_mpi SOURCES integrate_mpi.cpp CONFIG inlay.yaml)
target_link_libraries(integrate_mpi PRIVATE MPI::MPI_CXX)

# The usual tests would start it without mpirun, and the GPU check would carry it to machines without MPI.
set_property(TARGET integrate_mpi PROPERTY HAS_OWN_RUN_TEST ON)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME samples.integrate_mpi
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/integrate_mpi_test.py ${MPIEXEC_EXECUTABLE}
          $<TARGET_FILE:integrate_mpi>)
# Open MPI leaks, in plugins that it has unloaded by the time a sanitizer could tell whose the memory is.
set_tests_properties(samples.integrate_mpi PROPERTIES ENVIRONMENT_MODIFICATION LSAN_OPTIONS=set:detect_leaks=0)
if(TARGET inlay_preloaded_driver)
  set_tests_properties(samples.integrate_mpi PROPERTIES
    ENVIRONMENT INLAY_TEST_STAND_IN=$<TARGET_FILE:inlay_preloaded_driver>)
endif()
