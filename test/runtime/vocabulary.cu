// CUDA's vocabulary, as intrinsics use it. Both devices compile this text.
#define CHECK(...) \
  if (!(__VA_ARGS__)) printf("wrong: %s\n", #__VA_ARGS__)

static_assert(alignof(float2) == 8 && alignof(float3) == 4 && sizeof(float3) == 12 && alignof(float4) == 16);
static_assert(alignof(char2) == 2 && alignof(uchar4) == 4 && alignof(short4) == 8 && alignof(int2) == 8);
static_assert(alignof(double2) == 16 && alignof(double3) == 8 && alignof(longlong2) == 16 &&
              alignof(uint4) == 16);
static_assert(sizeof(sqrt(1.0f)) == 4 && sizeof(erfinv(1.0f)) == 4 && sizeof(abs(1LL)) == 8 &&
              sizeof(max(1.0f, 1.0)) == 8);

// Names that the C library's headers would have taken.
enum Names { EOF, BUFSIZ, M_PI, NAN };

struct __align__(32) Aligned {
  int value;
};
__constant__ int table[] = {1, 2, 3};

__device__ bool near(double value, double expected, double tolerance = 1e-14) {
  return fabs(value - expected) <= tolerance * fabs(expected);
}

__device__ void checkMath(double one) {
  const float unit = float(one);
  CHECK(near(erf(one), 0.8427007929497149) && near(atan2(one, 2.0), 0.4636476090008061));
  CHECK(fminf(unit, 2) == 1 && copysignf(2, -unit) == -2 && ldexp(one, 3) == 8 &&
        near(exp10f(2 * unit), 100, 1e-6));
  CHECK(min(-1, 2) == -1 && max(-1, 2U) == ~0U && ullmin(3, 2) == 2 && max(unit, nanf("")) == 1 &&
        abs(-unit / 2) == 0.5f);
  CHECK(isnan(sqrt(-one)) && isinf(one / (one - 1)) && isfinite(unit) && signbit(-0.0 * one));
  CHECK(near(rsqrtf(4 * unit), 0.5, 1e-6) && near(rcbrt(8 * one), 0.5) && near(norm3d(2 * one, 3, 6), 7) &&
        near(rhypot(3 * one, 4.0), 0.2));
  CHECK(sinpi(1e15 + one) == 0 && cospi(one / 2) == 0 && near(sinpi(-2.75 * one), -sqrt(0.5)) &&
        near(cospi(2 * one / 3), -0.5));
  CHECK(near(erfinv(one / 2), 0.4769362762044699) && near(erfinv(-0.999 * one), -2.3267537655135246));
  CHECK(near(erfinv(1e-20 * one), 8.86226925452758e-21) && isinf(erfinv(one)) && isnan(erfinv(2 * one)));
  CHECK(near(erfcinv(1e-300 * one), 26.209469960516124) && near(erfcinv(1.75 * one), -0.8134198475976185));
  CHECK(near(erfcx(30 * one), 0.01879588886141675) && near(erfcx(-one), 5.008980080762283));
  CHECK(near(normcdf(one), 0.8413447460685429) && near(normcdf(-30 * one), 4.906713927148187e-198));
  CHECK(near(normcdfinv(0.975 * one), 1.959963984540054) && near(normcdfinvf(unit / 4), -0.67448975, 1e-6));
  CHECK(near(cyl_bessel_i0(2 * one), 2.2795853023360673) &&
        near(cyl_bessel_i1(-2 * one), -1.590636854637329));
  float sine, cosine;
  sincosf(unit, &sine, &cosine);
  CHECK(near(sine, 0.84147098, 1e-6) && near(cosine, 0.54030231, 1e-6));
}

__device__ void checkIntrinsics(int one) {
  const float unit = float(one);
  CHECK(__popc(7 * one) == 3 && __popcll(~0ULL) == 64 && __clz(one - 1) == 32 && __clzll(one) == 63);
  CHECK(__ffs(8 * one) == 4 && __ffsll(1LL << 40) == 41 && __brev(6 * one) == 0x60000000 &&
        __brevll(one) == 1ULL << 63);
  CHECK(__float_as_int(unit) == 0x3f800000 && __longlong_as_double(0x4000000000000000) == 2 &&
        __hiloint2double(0x3ff00000, 0) == 1);
  CHECK(__umulhi(1U << 31, 6 * one) == 3 && __mulhi(-one, 2) == -1 && __umul64hi(1ULL << 63, 4) == 2 &&
        __mul24(0x1ffffff, 2) == -2);
  CHECK(__byte_perm(0x33221100, 0x77665544, 0x0174) == 0x00117744 && __sad(1, 4, 10) == 13);
  CHECK(__funnelshift_l(0x80000000, 1, 33) == 3 && __funnelshift_r(2, 1, one) == 0x80000001);
  CHECK(near(__expf(unit), 2.7182818, 1e-5) && near(__fdividef(unit, 4), 0.25, 1e-6) &&
        near(__powf(2 * unit, 3), 8, 1e-5));
  CHECK(__saturatef(2 * unit) == 1 && __saturatef(nanf("")) == 0 && __fmaf_rn(2 * unit, 3, 4) == 10);
  CHECK(__fdiv_rd(unit, 3) < __fdiv_ru(unit, 3) && __fadd_ru(unit, 1e-20f) > 1 &&
        __fadd_rn(unit, 1e-20f) == 1);
  const float odd = unit + 0x1p-23f;
  CHECK(__fsub_rn(__fmul_rn(odd, odd), 1 + 0x1p-22f) == 0 && __int2float_rz(0x7fffffff * one) < 0x1p31f);
  CHECK(__float2int_rn(2.5f * unit) == 2 && __float2int_rd(-unit / 2) == -1 &&
        __float2int_rz(1e20f * unit) == 0x7fffffff);
  CHECK(__float2uint_rn(-5 * unit) == 0 && __double2ll_ru(1.5 * one) == 2);
  CHECK(make_float4(1, 2, 3, 4).z == 3 && make_uint3(1, 2, 3).y == 2 && warpSize == 32 && table[one] == 2);

  Aligned storage;
  CHECK((new (&storage) Aligned{5})->value == 5 && alignof(Aligned) == 32);
}

struct Counters {
  double sum;
  unsigned wrapped;
  int most, least, exchanged;
};

extern "C" __global__ void vocabulary(int one, Counters* counters) {
#ifndef INLAY_FOR
#define INLAY_FOR(T, i, n) \
  for (T i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += gridDim.x * blockDim.x)
#endif
  INLAY_FOR(int, once, 1) {
    checkMath(one);
    checkIntrinsics(one);
    CHECK(atomicCAS(&counters->exchanged, 0, 4) == 0 && atomicCAS(&counters->exchanged, 0, 5) == 4);
    CHECK(atomicExch(&counters->exchanged, 6) == 4);
    printf("done\n");
  }
  INLAY_FOR(int, i, 1000000) {
    atomicAdd(&counters->sum, 0.5);
    atomicInc(&counters->wrapped, 6);
    atomicMax(&counters->most, i);
    atomicMin(&counters->least, -i);
  }
}
