// Gives a variable a home that is declared elsewhere: a member of a frame, or a variable further out.
#pragma once

#include "ir/program.hpp"

namespace inlay {

/// What can be declared without a value, and assigned one later: a pointer for a reference, and for an array
/// a struct round it.
const Type* homeType(Program& program, const Type* type);

/// A place as its address, and any other value as it is.
Expr* storable(Program& program, Expr* value);

/// The assignment that does the work of initialising a variable of this type.
Expr* storeInHome(Program& program, Expr* home, const Type* type, Expr* initializer);

/// The place that stands for a variable of this type.
Expr* viewOfHome(Program& program, Expr* home, const Type* type);

/// Makes each declaration of one of `variables` in `code` an assignment, and returns the declarations of the
/// homes.
Block hoist(Program& program, Block& code, const std::vector<Variable*>& variables);

/// Leaves no object whose life is not that of a plain declaration in a block. A temporary whose life a
/// reference extends gets a variable, and a loop with a header gets braces, so that it can be taken apart.
void spellOutScopes(Program& program, Block& body);

}  // namespace inlay
