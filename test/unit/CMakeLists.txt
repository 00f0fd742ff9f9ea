find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# These link no Clang.
file(GLOB stage_tests CONFIGURE_DEPENDS stages/*.cpp)
add_executable(inlay_unit_tests config_test.cpp ${stage_tests})
target_link_libraries(inlay_unit_tests PRIVATE inlay_config GTest::gtest_main)
target_compile_options(inlay_unit_tests PRIVATE -O0)
target_precompile_headers(inlay_unit_tests PRIVATE <gtest/gtest.h> <ranges>)
add_test(NAME unit.parts COMMAND inlay_unit_tests)

foreach(suite advice binding command_line explain ignore libraries limits line_directives private_entries project readability
    review toolchain user_text)
  add_test(NAME unit.${suite} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
  set_tests_properties(unit.${suite} PROPERTIES ENVIRONMENT "INLAY=$<TARGET_FILE:inlay>")
endforeach()

set_property(TEST unit.advice unit.ignore unit.libraries unit.line_directives unit.private_entries unit.project unit.user_text
  APPEND PROPERTY ENVIRONMENT
  INLAY_HOST_CXX=${CMAKE_CXX_COMPILER} INLAY_RUNTIME=$<TARGET_FILE:inlay::runtime>)
if(TARGET inlay_nvrtc_check)
  find_package(CUDAToolkit REQUIRED)
  set_property(TEST unit.line_directives APPEND PROPERTY ENVIRONMENT
    INLAY_NVCC=${CUDAToolkit_NVCC_EXECUTABLE} INLAY_NVRTC_CHECK=$<TARGET_FILE:inlay_nvrtc_check>)
endif()
