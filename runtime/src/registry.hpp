// The entry points of this process and their compiled modules.
#pragma once

#include <vector>

#include "device.hpp"
#include "inlay/glue.hpp"
#include "inlay/launch.hpp"

namespace inlay::runtime {

/// Throws if no glue has registered the function.
const glue::EntryPoint& findEntryPoint(const glue::EntryKey& key);

/// The program that holds a kernel of a registered entry point, with these bodies. It is compiled on first
/// use.
Program& programOf(const glue::EntryPoint& entry, const glue::Kernel& kernel, std::span<const Body> bodies);

/// What a program was made from.
struct Source {
  const glue::Module* module;
  std::vector<const glue::Kernel*> kernels;
};

std::vector<Source> loadedSources();

}  // namespace inlay::runtime
