add_executable(modules)
inlay_add_kernels(modules SOURCES modules.cpp CONFIG inlay.yaml)
