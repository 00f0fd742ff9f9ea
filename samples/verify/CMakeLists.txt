add_executable(verify)
inlay_add_kernels(verify SOURCES verify.cpp CONFIG inlay.yaml)
