// Device code asks what the compiler has.
#include <inlay/runtime.hpp>
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#include <cmath>
#define HAS(name) __has_builtin(name)
INLAY_ENTRY_POINT long features() {
  long found = __cpp_constexpr * 100L + __has_cpp_attribute(clang::lifetimebound) + 2 * __has_feature(cxx_rtti);
#if HAS(__builtin_bitreverse32) && HAS(__builtin_expect)
  found += 4;
#endif
#if HAS(__builtin_assoc_barrier)
  found += 8;
#endif
  return found;
}
int main() { return features() != inlay::launch<features>(); }
