// Words for where threads wait.
#pragma once

#include <span>
#include <string>

#include "cpu/prelude/host.h"
#include "inlay/glue.hpp"

namespace inlay::runtime::cpu {

/// "file:line", in the user's C++ if the module's table of barriers tells it.
std::string placeOf(const glue::Module& module, const inlay_meeting& meeting);

/// The function, and its mask if it has one.
std::string describeCall(const inlay_meeting& meeting);

/// For each place, a newline and which threads wait there. `meetings` are in the order of their threads.
std::string describeWaits(const glue::Module& module, std::span<const inlay_meeting* const> meetings);

}  // namespace inlay::runtime::cpu
