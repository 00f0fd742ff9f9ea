#pragma once

#include <string>

#include "frontend/sources.hpp"
#include "ir/program.hpp"

namespace inlay {

struct StartingBindings {
  std::string text;
  std::vector<Addition> remedies;  // if there are any, choose again with them
};

/// For each interface that a kernel uses, the widest binding that passes the checks. The sources have none,
/// and are left with some.
StartingBindings chooseBindings(Program& program, Sources& sources);

}  // namespace inlay
