add_executable(sculpt)
inlay_add_kernels(sculpt SOURCES sculpt.cpp CONFIG inlay.yaml SPECIALIZE)
target_link_libraries(sculpt PRIVATE sample_stb)

# The program carries one composition, so that it runs anywhere without an argument.
file(READ temple.txt temple)
file(CONFIGURE OUTPUT temple.hpp CONTENT "inline constexpr const char* kTemple = R\"(@temple@)\";\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS temple.txt)
target_include_directories(sculpt SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
