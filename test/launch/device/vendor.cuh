#pragma once

__device__ inline int deviceBlend(int a, int b) { return 100 * a + b; }
__device__ inline int deviceCross(int2 a, int2 b) { return a.x * b.y - a.y * b.x; }
