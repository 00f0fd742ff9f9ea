#pragma once

__device__ inline int tunedAnswer(int x) { return x * x + 2; }
