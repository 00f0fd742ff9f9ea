#pragma once

#include "analysis/terms.hpp"

namespace inlay {

/// True only if it can prove that the terms are equal for all values of their unknowns, apart from the
/// rounding of floating-point sums. Integers wrap, signed ones too.
bool areAlwaysEqual(const Term* one, const Term* other);

}  // namespace inlay
