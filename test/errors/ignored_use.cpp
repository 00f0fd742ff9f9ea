// What is ignored must not reach a result.
// config: ignore: [calls, Timer]
#include <inlay/inlay.hpp>

long calls;
struct Timer {
  int elapsed() const { return 1; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Timer timer;
  out[0] = ++calls;          // error: 'calls' is listed under 'ignore', so device code may only write it
  out[1] = timer.elapsed();  // error: 'Timer' is listed under 'ignore'
}
