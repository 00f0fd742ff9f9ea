add_executable(textbook)
inlay_add_kernels(textbook SOURCES textbook.cpp CONFIG inlay.yaml)
target_link_libraries(textbook PRIVATE sample_stb)
