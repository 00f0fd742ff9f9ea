// Compiling a .cu with the host compiler.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "inlay/glue.hpp"

namespace inlay::runtime::cpu {

/// The files of prelude/, joined: CUDA's vocabulary for the host compiler.
std::string_view prelude();

/// The name of a kernel's inlay_runner, or of a __constant__ variable's inlay_locator.
std::string exportedName(const char* symbol);

struct Compiled {
  std::string library;     // the bytes of a shared library
  std::size_t frameBytes;  // of one call of each of its functions, together
};

/// Uses the disk cache.
Compiled compile(const glue::Module& module, std::span<const glue::Kernel* const> kernels);

}  // namespace inlay::runtime::cpu
