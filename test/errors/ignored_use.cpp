// What is ignored must not reach a result.
// config: ignore: [calls, Timer, note, Log::size, std::ostream]
#include <inlay/inlay.hpp>

#include <sstream>

long calls;
struct Log {
  static inline long size;
};
int note(int);
struct Timer {
  int elapsed() const { return 1; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Timer timer;
  out[0] = ++calls;          // error: 'calls' is listed under 'ignore', but this code needs a value from it
  out[1] = timer.elapsed();  // error: 'Timer' is listed under 'ignore'
  out[2] = note(2);          // error: 'note' is listed under 'ignore'
  const long before = Log::size;  // error: 'Log::size' is listed under 'ignore'
  out[4] = before;
  std::ostringstream text;
  text << 3;
  out[3] = text.str().size();  // error: is listed under 'ignore'
}

INLAY_ENTRY_POINT int guarded(int x) {
  if (calls > 5) {  // error: 'calls' is listed under 'ignore'
    ++calls;
    x += 100;
    if (sizeof(int) == 2) x += calls;
  }
  return x;
}
