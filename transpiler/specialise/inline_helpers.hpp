#pragma once

#include "ir/program.hpp"

namespace inlay {

/// Inlines the functions that move a caller's pointers, such as an iterator's `++` or std::swap, since a
/// local is only followed through its own function. Also inlines the library's algorithms on the way to a
/// switch, each layer of which would get a copy for each object.
void inlineHelpers(Program& program, Function& kernel);

}  // namespace inlay
