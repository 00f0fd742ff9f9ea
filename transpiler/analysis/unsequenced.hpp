#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// The places in the user's code where one operand may change what another uses, and C++ leaves their order
/// open. `verify` names them.
std::vector<std::string> findUnsequenced(const Kernel& kernel);

}  // namespace inlay
