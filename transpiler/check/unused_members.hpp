#pragma once

#include "bind/bind.hpp"

namespace inlay {

/// Keeps a launch from checking or following the members that only other classes' code uses, so that they may
/// hold anything. Comes after the checks, which take a body that classes share to run for all with its base.
void skipUnusedMembers(Kernel& kernel, const MembersUsed& used);

}  // namespace inlay
