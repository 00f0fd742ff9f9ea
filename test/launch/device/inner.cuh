#pragma once

__device__ inline int deviceTens(int x) { return 10 * x; }
