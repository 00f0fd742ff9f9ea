#pragma once

#include "analysis/effects.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Removes from one function whatever effect analysis proves needless, until nothing is left to remove.
void tidy(Program& program, Summaries& summaries, Function& function);

}  // namespace inlay
