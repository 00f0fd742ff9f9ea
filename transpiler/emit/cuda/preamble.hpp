#pragma once

#include "analysis/inventory.hpp"
#include "emit/cuda/expression_printer.hpp"

namespace inlay {

/// The macros, types and functions of inlay's own that the printed code uses, each as a paragraph.
std::vector<std::string> printPreamble(const CallGraph& graph, const Inventory& inventory,
                                       PreambleNeeds& needs, const std::vector<std::string>& includes);

}  // namespace inlay
