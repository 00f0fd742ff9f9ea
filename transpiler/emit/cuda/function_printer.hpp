#pragma once

#include <string>

#include "emit/cuda/expression_printer.hpp"

namespace inlay {

/// The declaration, without specifiers and a semicolon. A member's is as it stands inside its struct unless
/// `isQualified`.
std::string printSignature(Function& function, const Overloads& overloads, bool isQualified);
std::string printKernelSignature(Function& function);

/// A constructor's list and the body, with its braces. The body starts with `declarations`.
std::string printBody(Function& function, PreambleNeeds& needs, const Overloads& overloads,
                      const std::string& declarations, bool mapsLines);

/// The struct that a function is printed as a member of, or null.
const Record* ownerOf(const Function& function);

}  // namespace inlay
