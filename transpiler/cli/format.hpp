#pragma once

#include <string>

namespace inlay {

/// Lays code out with clang-format's library.
/// Unless it `wraps`, no statement takes more than one line.
std::string formatCuda(const std::string& code, bool wraps);

}  // namespace inlay
