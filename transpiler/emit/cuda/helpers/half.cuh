//: inlay_widen_half
__device__ inline float inlay_widen_half(unsigned short bits) {
#ifdef __CUDACC__
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  return __builtin_bit_cast(_Float16, bits);
#endif
}

//: inlay_round_to_half
template <class Real>
__device__ inline unsigned short inlay_round_to_half(Real value) {
#ifdef __CUDACC__
  unsigned short bits;
  if (sizeof(Real) == sizeof(float)) {
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(float(value)));
  } else {
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(double(value)));
  }
  return bits;
#else
  return __builtin_bit_cast(unsigned short, static_cast<_Float16>(value));
#endif
}
