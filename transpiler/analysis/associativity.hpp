// Proves how the operands of a reduction may be grouped.
#pragma once

#include <inlay/forms.hpp>

#include "ir/program.hpp"

namespace inlay {

/// `apply` takes references to the operation and to its two operands.
glue::Grouping findGrouping(Program& program, Function& apply);

/// `both` takes references to the operation, a total, an element and a second total. It joins the element to
/// the first as it is, and to the second after converting it.
bool mayDependOnConversion(Program& program, const Function& both);

}  // namespace inlay
