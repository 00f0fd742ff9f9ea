#pragma once

struct DeviceComplex {
  int re, im;
};

__device__ inline DeviceComplex deviceConjugate(DeviceComplex z) { return {z.re, -z.im}; }
