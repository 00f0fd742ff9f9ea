// A compiler's warnings are kept with its code, so that a run from the cache shows them too.
#pragma once

#include <string>

#include "inlay/glue.hpp"

namespace inlay::runtime {

/// `entry` starts with the warnings and a zero byte. Prints those to standard error, and returns the rest.
std::string afterWarnings(const glue::Module& module, const std::string& entry);

}  // namespace inlay::runtime
