// CUDA's vector types. Those of two or four elements are aligned to their size, up to 16 bytes.

#define INLAY_VECTORS_BUT_3(name, T)                                            \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                         \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

#define INLAY_VECTORS(name, T)   \
  struct name##3 { T x, y, z; }; \
  INLAY_VECTORS_BUT_3(name, T)

// CUDA 13's names for four elements of 8 bytes.
#define INLAY_WIDE_VECTOR(name, T, alignment) \
  struct alignas(alignment) name {            \
    T x, y, z, w;                             \
  };                                          \
  constexpr name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }

#define INLAY_WIDE_VECTORS(name, T)     \
  INLAY_VECTORS(name, T)                \
  INLAY_WIDE_VECTOR(name##4_16a, T, 16) \
  INLAY_WIDE_VECTOR(name##4_32a, T, 32)

INLAY_VECTORS(char, signed char)
INLAY_VECTORS(uchar, unsigned char)
INLAY_VECTORS(short, short)
INLAY_VECTORS(ushort, unsigned short)
INLAY_VECTORS(int, int)
INLAY_VECTORS_BUT_3(uint, unsigned)  // the thread indices needed uint3 earlier
INLAY_VECTORS(float, float)
INLAY_WIDE_VECTORS(long, long)
INLAY_WIDE_VECTORS(ulong, unsigned long)
INLAY_WIDE_VECTORS(longlong, long long)
INLAY_WIDE_VECTORS(ulonglong, unsigned long long)
INLAY_WIDE_VECTORS(double, double)
