// Includes one header from beside it, and one from the target's include path.
#pragma once

#include "inner.cuh"
#include "tuned/base.cuh"

__device__ inline int deviceDigits(int tens, int ones) { return deviceBase() + deviceTens(tens) + ones; }
