add_executable(options)
inlay_add_kernels(options SOURCES options.cpp CONFIG inlay.yaml)
