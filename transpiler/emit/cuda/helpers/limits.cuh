//: INFINITY
#ifndef INFINITY  // NVRTC lacks it
#define INFINITY __builtin_bit_cast(float, 0x7f800000u)
#endif

//: NAN
#ifndef NAN  // NVRTC lacks it
#define NAN __builtin_bit_cast(float, 0x7fc00000u)
#endif

//: FLT_MAX
#ifndef FLT_MAX  // NVRTC lacks it
#define FLT_MAX 3.4028235e+38f
#endif

//: DBL_MAX
#ifndef DBL_MAX  // NVRTC lacks it
#define DBL_MAX 1.7976931348623157e+308
#endif
