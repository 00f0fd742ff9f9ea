#pragma once

#include "cli/options.hpp"
#include "frontend/compile_command.hpp"

namespace inlay {

/// One for each source that the options name, those with glue first.
std::vector<CompileCommand> commandsFor(const Options& options, Diagnostics& diagnostics);

}  // namespace inlay
