add_executable(sum)
inlay_add_kernels(sum SOURCES sum.cpp CONFIG inlay.yaml)
