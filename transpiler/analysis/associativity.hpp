// Tries a reduction's operation on values of its type, to see how its operands may be grouped.
#pragma once

#include <inlay/forms.hpp>

#include "ir/tree.hpp"

namespace inlay {

struct Associativity {
  glue::Grouping grouping;
  bool isTried;  // otherwise the interpreter cannot run it
};

/// `apply` takes references to the operation and to its two operands.
Associativity findAssociativity(Function& apply);

/// `both` takes references to the operation, a total, an element and a second total. It joins the element to
/// the first as it is, and to the second after converting it.
bool dependsOnConversion(Function& both);

}  // namespace inlay
