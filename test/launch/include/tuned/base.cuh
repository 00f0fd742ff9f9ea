#pragma once

__device__ inline int deviceBase() { return 500; }
