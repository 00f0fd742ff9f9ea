add_executable(intrinsics)
inlay_add_kernels(intrinsics SOURCES intrinsics.cpp CONFIG inlay.yaml)
