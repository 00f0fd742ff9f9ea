// Prints a line for each launch: its result or its error.
#include <cstdio>
#include <inlay/runtime.hpp>

#include "kernels.hpp"
#include "unlisted.hpp"

namespace {

void report(const char* name, int (*launch)()) {
  try {
    std::printf("%s=%d\n", name, launch());
  } catch (const inlay::Error& error) {
    std::printf("%s=%s\n", name, error.what());
  }
}

}  // namespace

int main() {
  using inlay::launch;
  report("header", [] { return launch<apply>(Tuned(), 10); });
  report("recursive", [] { return launch<apply>(Fibonacci(), 10); });
  report("too deep", [] { return launch<apply>(Fibonacci(), 1000); });
  report("typed", [] { return launch<apply>.with(inlay::expression<formula>("n + 1"))(Typed(), 10); });
  report("unlisted", [] { return launch<negate>(10); });
}
