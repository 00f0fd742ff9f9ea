//: INFINITY
#ifndef INFINITY  // NVRTC lacks it
#define INFINITY float(__INFINITY__)
#endif

//: NAN
#ifndef NAN  // NVRTC lacks it
#define NAN float(__NAN__)
#endif

//: FLT_MAX
#ifndef FLT_MAX  // NVRTC lacks it
#define FLT_MAX 3.4028235e+38f
#endif

//: DBL_MAX
#ifndef DBL_MAX  // NVRTC lacks it
#define DBL_MAX 1.7976931348623157e+308
#endif
