add_executable(reduce)
inlay_add_kernels(reduce SOURCES reduce.cpp CONFIG inlay.yaml)
