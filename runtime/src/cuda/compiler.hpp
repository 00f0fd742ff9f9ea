// Compiling a .cu for a GPU.
#pragma once

#include <string>

#include "cuda/stack_use.hpp"
#include "inlay/glue.hpp"

namespace inlay::runtime::cuda {

struct Compiled {
  std::string cubin;
  StackUses stackUses;
};

/// `architecture` is 90 for sm_90. Uses the disk cache.
Compiled compile(const glue::Module& original, int architecture);

}  // namespace inlay::runtime::cuda
