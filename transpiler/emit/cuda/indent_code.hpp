#pragma once

#include <string>

namespace inlay {

/// Lays code out where there is no clang-format: it indents and, if it `wraps`, breaks long lines.
std::string indentCode(const std::string& code, bool wraps);

}  // namespace inlay
