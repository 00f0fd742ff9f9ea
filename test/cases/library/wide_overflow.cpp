// The overflow built-ins, for each mix of signs at the ends of 128 bits.
#include <inlay/inlay.hpp>

template <class Result, class A, class B>
long long flagsOf(A a, B b) {
  Result sum, difference, product;
  const int flags = __builtin_add_overflow(a, b, &sum) + 2 * __builtin_sub_overflow(a, b, &difference) +
                    4 * __builtin_mul_overflow(a, b, &product);
  return flags + 8 * static_cast<long long>(static_cast<unsigned char>(sum ^ difference ^ product));
}

INLAY_ENTRY_POINT void probe(long long* out) {
  using Wide = __int128;
  using Unsigned = unsigned __int128;
  const Unsigned top = Unsigned{1} << 127;
  const Unsigned values[] = {0, 1, 3, top >> 64, top >> 63, top - 1, top, ~Unsigned{2}, ~Unsigned{0}};
  unsigned long long hashes[4] = {};
  for (const Unsigned a : values) {
    for (const Unsigned b : values) {
      hashes[0] = hashes[0] * 31 + flagsOf<Wide>(Wide(a), Wide(b));
      hashes[1] = hashes[1] * 31 + flagsOf<Unsigned>(a, b);
      hashes[2] = hashes[2] * 31 + flagsOf<long long>(Wide(a), (long long)b);
      hashes[3] = hashes[3] * 31 + flagsOf<Unsigned>((long long)a, (int)b);
    }
  }
  for (int i = 0; i < 4; ++i) out[i] = hashes[i] >> 1;
}
