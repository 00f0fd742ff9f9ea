// The binaries that programs carry for their modules.
#pragma once

#include <cstdint>
#include <vector>

#include "inlay/glue.hpp"

namespace inlay::runtime {

/// Tells modules apart. Leaving out kernels does not change it, but supplying a body does.
std::uint64_t fingerprintOf(const glue::Module& module);

/// Empty if the module was not precompiled. Each holds the kernels of all variants.
std::vector<glue::Binary> binariesOf(const glue::Module& module);

}  // namespace inlay::runtime
