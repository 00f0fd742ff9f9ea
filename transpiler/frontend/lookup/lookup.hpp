// Gives the configuration's names their meaning.
#pragma once

#include <set>

#include "config/config.hpp"
#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// What each source must try to declare so that `resolve` can look these names up.
std::set<Probe> probesFor(const config::Config& config);

struct Resolved {
  std::vector<Function*> entryPoints;
  Settings settings;
};

/// Also hands the configured intrinsics and replacements to the importers.
Resolved resolve(const config::Config& config, Linker& linker);

}  // namespace inlay::frontend
