add_executable(heat)
inlay_add_kernels(heat SOURCES heat.cpp CONFIG inlay.yaml)
target_link_libraries(heat PRIVATE sample_stb)
