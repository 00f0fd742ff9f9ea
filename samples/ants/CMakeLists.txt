add_executable(ants)
inlay_add_kernels(ants SOURCES ants.cpp CONFIG inlay.yaml)
target_link_libraries(ants PRIVATE sample_stb)
# The loops are parallel on the device whether or not the host has OpenMP.
target_compile_options(ants PRIVATE -Wno-unknown-pragmas)
