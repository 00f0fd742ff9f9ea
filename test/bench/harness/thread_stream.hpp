// The random stream of the samples' own classes under OpenMP. Like inlay's, it is keyed for each iteration.
#pragma once

#include "harness/philox.hpp"

namespace bench {

// The model makes it as quick in a loaded library as it would be in a program.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local RandomStream threadStream(0, 0);

}  // namespace bench
