// How types and literals are written in the .cu.
#pragma once

#include <string>

#include "ir/tree.hpp"

namespace inlay {

/// The declaration of `name` with this type; without a name, the type itself.
std::string spell(const Type* type, const std::string& name = "");

std::string spell(const Record& record);

/// A number that has exactly this integer or floating type, or nothing if the type has no literals.
std::string spellInteger(const Type* type, Int value);
std::string spellFloating(const Type* type, double value);

}  // namespace inlay
