// Reading the errors in a log of GCC's, Clang's or NVRTC's.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "supplied/lexical.hpp"

namespace inlay::runtime::supplied {

/// The first error in `text`, which the compiler knew as `file`, or that arose from a macro or a template
/// used there. A place beyond the text becomes its end.
std::optional<Mistake> firstErrorIn(std::string_view log, std::string_view file, std::string_view text);

}  // namespace inlay::runtime::supplied
