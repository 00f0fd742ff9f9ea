// Classes that only a smart pointer keeps from being trivial. Where that owns nothing on the device, they are
// plain values there.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// Copying or assigning it only copies its bytes on the device, and it ends without a trace.
bool isPlainValue(Importer& importer, clang::QualType type);

/// Nothing can see what a move from it leaves behind.
bool isExpiring(const clang::Expr* source);

/// Whether `source` gives a std::optional of a plain value its value, by a copy or from what is expiring.
bool fillsPlainOptional(Importer& importer, clang::QualType optional, const clang::Expr* source);

/// The std::optional that holds `value`.
Expr* optionalWith(Program& program, const Type* optional, Expr* value);

}  // namespace inlay::frontend
