#pragma once

#include <string>

#include "ir/tree.hpp"

namespace inlay {

/// The tree as indented text, with every node spelled out.
std::string dump(const Function& function);
std::string dump(const Expr& expr);

}  // namespace inlay
