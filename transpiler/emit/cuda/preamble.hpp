#pragma once

#include "analysis/inventory.hpp"
#include "emit/cuda/expression_printer.hpp"

namespace inlay {

/// The includes and the types of inlay's own that must come before the user's types, each as a paragraph.
std::vector<std::string> printForTypes(const Inventory& inventory, const PreambleNeeds& needs,
                                       const std::vector<std::string>& includes);

/// Likewise the macros and functions that the printed code uses. Adds the words in them to `needs`.
std::vector<std::string> printHelpers(PreambleNeeds& needs, bool withLate);

}  // namespace inlay
