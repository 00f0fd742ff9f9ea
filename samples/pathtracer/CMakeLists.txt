add_executable(pathtracer)
inlay_add_kernels(pathtracer SOURCES pathtracer.cpp CONFIG inlay.yaml)
target_link_libraries(pathtracer PRIVATE sample_stb)
