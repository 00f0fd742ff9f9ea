// Prints what the device sees of each flag.
#include <cstdio>

#include "declarations.hpp"
#include "inlay/runtime.hpp"
#include "value.hpp"

#if defined(FROM_SOURCE) || defined(FROM_LIBRARY)
#error "read with the flags of another source"
#endif

#ifdef NDEBUG
constexpr int kNdebug = 1;
#else
constexpr int kNdebug = 0;
#endif

namespace {

int tuned() { return 0; }

// NOLINTBEGIN(modernize-use-std-print): the device has only printf
INLAY_ENTRY_POINT void report() {
  std::printf("cxx_flags=%d\ntarget=%d\noption=%d\n", FROM_CXX_FLAGS, FROM_TARGET, FROM_OPTION);
  std::printf("source=%d\ndependency=%d\nlibrary=%d\n", fromSecondSource(), FROM_DEPENDENCY, fromLibrary());
  std::printf("header=%d\nintrinsic=%d\nawkward=%s\n", kFromHeader, tuned(), AWKWARD);
  std::printf("ndebug=%d\ncxx23=%d\n", kNdebug, __cplusplus > 202002L);
}
// NOLINTEND(modernize-use-std-print)

}  // namespace

int main() { inlay::launch<report>(); }
