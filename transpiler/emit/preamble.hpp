#pragma once

#include "ast/inventory.hpp"
#include "emit/expression_printer.hpp"

namespace inlay {

/// The macros, types and functions of inlay's own that the printed code uses, each as a paragraph.
std::vector<std::string> printPreamble(const CallGraph& graph, const Inventory& inventory, const Needs& needs,
                                       const std::vector<std::string>& includes);

}  // namespace inlay
