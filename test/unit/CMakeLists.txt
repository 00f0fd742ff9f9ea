find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_executable(inlay_unit_tests config_test.cpp passes_test.cpp tree_test.cpp)
target_link_libraries(inlay_unit_tests PRIVATE inlay_frontend GTest::gtest_main)
add_test(NAME unit.parts COMMAND inlay_unit_tests)

foreach(suite command_line readability)
  add_test(NAME unit.${suite} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
  set_tests_properties(unit.${suite} PROPERTIES ENVIRONMENT "INLAY=$<TARGET_FILE:inlay>")
endforeach()
