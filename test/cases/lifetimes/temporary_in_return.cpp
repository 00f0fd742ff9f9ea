// A temporary in a return statement dies after the result is computed and before the locals.
#include <inlay/inlay.hpp>

struct Logger {
  long long& log;
  int id;
  ~Logger() { log = log * 10 + id; }
  long long read() const { return log; }
};

long long nested(long long& log) {
  const Logger local{log, 1};
  return Logger{log, 2}.read() + 5;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = 9;
  out[1] = nested(out[0]);
  const long long seen = Logger{out[2], 3}.read();
  out[3] = seen * 10 + out[2];
}
