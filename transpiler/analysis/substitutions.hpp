#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Says where the kernel is meant to differ from the ordinary call. Before inlining, which hides a
/// replacement.
std::vector<std::string> listSubstitutions(const Kernel& kernel);

}  // namespace inlay
