#include "tuned_value.cuh"

__device__ inline int tunedA() { return kTuned; }
__device__ inline int tunedB() { return -kTuned; }
