// Quotes and backslashes must reach NVRTC as they are.
__device__ inline int tunedScale(int n) { return n * static_cast<int>(sizeof("\\\"")); }
