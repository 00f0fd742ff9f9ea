#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// The rows of the kernel's glue::Condition. `arguments` are in the order in which the runtime gets them.
std::vector<std::string> conditionRows(const Kernel& kernel, const std::vector<const Variable*>& arguments);

}  // namespace inlay
