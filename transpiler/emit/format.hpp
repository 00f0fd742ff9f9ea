#pragma once

#include <string>

namespace inlay {

/// Lays code out with clang-format's library.
std::string formatCuda(const std::string& code);

}  // namespace inlay
