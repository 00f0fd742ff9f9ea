add_executable(lambdas)
inlay_add_kernels(lambdas SOURCES lambdas.cpp CONFIG inlay.yaml)
