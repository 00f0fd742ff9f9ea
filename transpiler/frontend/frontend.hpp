#pragma once

#include <functional>
#include <memory>

#include "config/config.hpp"
#include "frontend/sources.hpp"

namespace inlay::frontend {

struct Linker;

/// Looks up the configuration's names in the linker's sources. `requireAll` is what Sources calls so.
std::unique_ptr<Sources> sourcesOf(Linker& linker, const config::Config& config,
                                   std::function<void()> requireAll);

}  // namespace inlay::frontend
