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

}  // namespace inlay
