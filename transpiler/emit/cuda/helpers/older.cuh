//: __builtin_bit_cast
#if !__has_builtin(__builtin_bit_cast)  // the first NVRTCs of version 12
template <class To, class From>
__device__ inline To inlay_bit_cast(const From& from) {
  alignas(To) unsigned char bytes[sizeof(To)];
  memcpy(bytes, &from, sizeof(To));
  return *reinterpret_cast<To*>(bytes);
}
#define __builtin_bit_cast(To, ...) inlay_bit_cast<To>(__VA_ARGS__)
#endif

//: __grid_constant__
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700  // older GPUs lack it
#undef __grid_constant__
#define __grid_constant__
#endif
