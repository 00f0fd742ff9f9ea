#pragma once

#include "cli/options.hpp"
#include "frontend/project/project.hpp"

namespace inlay {

/// Writes a starting configuration to a file that does not exist, and warns if it is not yet enough.
void initialise(const Options& options, Project& project, Diagnostics& diagnostics);

}  // namespace inlay
