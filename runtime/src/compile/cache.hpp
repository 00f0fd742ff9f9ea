// The disk cache of compiled modules.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "inlay/glue.hpp"

namespace inlay::runtime {

/// What `compile` returns, or returned in an earlier call for the same module and `toolchain`. That lists all
/// else that decides the output: compiler, options, target. A cache that cannot be used is passed over.
std::string compileCached(const glue::Module& module, std::span<const std::string> toolchain,
                          const std::function<std::string()>& compile);

}  // namespace inlay::runtime
