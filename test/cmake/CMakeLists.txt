find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(environment
  INLAY_TEST_BUILD=${PROJECT_BINARY_DIR}
  INLAY_TEST_CMAKE=${CMAKE_COMMAND}
  INLAY_TEST_TRANSPILER=$<TARGET_FILE:inlay::inlay>
  INLAY_TEST_PACKAGE_HAS_TRANSPILER=$<BOOL:${INLAY_BUILD_TRANSPILER}>)
foreach(class InstalledWithNinjaAndGcc BuildTreeWithMakeAndClang Subdirectory Targets Mistakes)
  add_test(NAME cmake.${class} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/add_kernels_test.py ${class})
  set_tests_properties(cmake.${class} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

# Never built here. This puts its sources in the compile database, for the lint.
add_subdirectory(project EXCLUDE_FROM_ALL)
