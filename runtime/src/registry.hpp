// The entry points of this process and their compiled modules.
#pragma once

#include "device.hpp"
#include "inlay/glue.hpp"

namespace inlay::runtime {

/// Throws if no glue has registered the function.
const glue::EntryPoint& findEntryPoint(const glue::EntryKey& key);

/// The program that holds the kernels of a registered entry point, compiled on first use.
Program& programOf(const glue::EntryPoint& entry);

}  // namespace inlay::runtime
