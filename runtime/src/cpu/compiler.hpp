// Compiling a .cu with the host compiler.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "inlay/glue.hpp"

namespace inlay::runtime::cpu {

/// Runs the threads [first, last) of a grid, one after another. `fail` must not return.
/// INLAY_RUNNER in prelude/core.h defines one.
using Runner = void (*)(void* const* parameters, unsigned blocks, unsigned threads, unsigned first,
                        unsigned last, void (*fail)(int site));

/// The site with which the prelude's __trap fails.
constexpr int kTrapSite = -1;

/// The files of prelude/, joined: CUDA's vocabulary for the host compiler.
std::string_view prelude();

std::string runnerName(const glue::Kernel& kernel);

/// The bytes of a shared library that exports a Runner for each kernel. Uses the disk cache.
std::string compile(const glue::Module& module, std::span<const glue::Kernel* const> kernels);

}  // namespace inlay::runtime::cpu
