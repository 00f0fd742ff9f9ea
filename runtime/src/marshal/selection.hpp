// Choosing among the variants of an entry point.
#pragma once

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// The snapshot for the first kernel whose bindings match the live objects.
/// If none does, throws an Error with the bindings that would.
Snapshot selectKernel(const glue::EntryPoint& entry, std::span<const detail::HostArgument> arguments);

}  // namespace inlay::runtime
