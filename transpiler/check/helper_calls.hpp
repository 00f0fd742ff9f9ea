// Calls of the helpers that the top of a .cu defines. emit/cuda/helpers/ has their text.
#pragma once

#include "analysis/updates.hpp"
#include "ir/program.hpp"

namespace inlay {

/// An `@` in `text` stands for the number of the failure that a call's own `text` describes.
Function* declareHelper(Program& program, std::string text, Effect effect, const Type* result,
                        const std::vector<const Type*>& parameters);

/// It takes the arguments that are places by reference.
Expr* callHelper(Program& program, std::string text, Effect effect, const Type* result,
                 std::vector<Expr*> arguments);

std::string spell(Combination combination);

/// What `update` combines its place with, in the place's type. `operand` stands for the update's own.
Expr* operandOf(Program& program, const Update& update, Expr* operand);

Expr* callAtomic(Program& program, Combination combination, Expr* place, Expr* value);

}  // namespace inlay
