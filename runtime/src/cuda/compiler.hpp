// Compiling a .cu for a GPU.
#pragma once

#include <string>

#include "cuda/stack_use.hpp"
#include "inlay/glue.hpp"

namespace inlay::runtime::cuda {

struct Compiled {
  struct Standalone {
    std::string name;    // Module::standaloneKernel
    std::string symbol;  // its mangled name
  };

  std::string cubin;  // or PTX, for a GPU that is newer than NVRTC
  StackUses stackUses;
  Standalone standalone = {};
};

/// `architecture` is 90 for sm_90. Uses the disk cache.
Compiled compile(const glue::Module& original, int architecture);

/// The same without the cache, as the code of a glue::Binary.
std::string compileAfresh(const glue::Module& original, int architecture);

/// A binary that the program carries if one runs on this GPU, and else what `compile` gives.
Compiled findOrCompile(const glue::Module& module, int architecture, bool isIntegrated);

}  // namespace inlay::runtime::cuda
