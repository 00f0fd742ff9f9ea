#pragma once

#include <string>

#include "frontend/sources.hpp"
#include "ir/program.hpp"

namespace inlay {

/// The text of --init: for each interface that a kernel uses, the widest binding that passes the checks.
/// The sources were parsed without a configuration, and are left with some other.
std::string startingConfig(Program& program, Sources& sources);

}  // namespace inlay
