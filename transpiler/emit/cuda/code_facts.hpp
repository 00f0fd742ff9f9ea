// What the runtime must know of a kernel's code, beside its arguments. It names no node, so that the runtime
// can include it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <inlay/glue.hpp>

namespace inlay {

/// As in glue::Kernel.
struct CodeFacts {
  std::string symbol;
  bool parallel = false;
  bool canFail = false;
  std::size_t sharedBytes = 0;
  std::vector<std::string> loops;
  std::size_t frameSize = 0;
  unsigned recursionLimit = 0;
  glue::Sequencing sequencing = glue::Sequencing::Guessed;
  std::vector<glue::QueuedValue> queued;
  std::vector<unsigned long long> omitted;
  std::vector<glue::CountedLoop> counted;
  bool takesGraph = false;
  std::vector<std::size_t> inWarps;
  bool prints = false;
  bool takesGroups = false;
};

/// As glue::Barrier.
struct BarrierLines {
  std::size_t first;
  std::size_t last;
  std::string place;
};

}  // namespace inlay
