add_executable(pricer)
inlay_add_kernels(pricer SOURCES pricer.cpp CONFIG inlay.yaml OUTPUT pricer.cu)
