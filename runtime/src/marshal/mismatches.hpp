// Explaining why no kernel matches.
#pragma once

#include <string>

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// What differs from the nearest kernel, and the configuration that would match. There must be a kernel.
std::string describeMismatches(const glue::EntryPoint& entry,
                               std::span<const detail::HostArgument> arguments);

}  // namespace inlay::runtime
