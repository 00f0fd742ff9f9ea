// Recognises timers, locks and logs, so that an error inside one can advise `ignore`. No result depends on
// it.
#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// What `user` could do without, and so without its call of `callee`. Empty if there is nothing.
std::string ignorableBehind(const Function& user, const Function& callee);

}  // namespace inlay
