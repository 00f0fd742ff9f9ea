// Contenders whose data is on the host.
#pragma once

#include <memory>
#include <vector>

#include "harness/contender.hpp"

namespace bench {

/// `run(out)` writes `count` values, which start as zeros.
template <class Run>
Contender onHost(std::size_t count, const Run& run) {
  const auto out = std::make_shared<std::vector<float>>(count);
  return {[=] { run(std::span(*out)); }, [=] { return std::span<const float>(*out); }};
}

}  // namespace bench
