// What a loop does with the variable of a reduction clause, which OpenMP does not check.
#pragma once

#include <functional>

#include "ir/tree.hpp"

namespace inlay::frontend {

enum class ReductionUse : std::uint8_t {
  Updates,   // only by the clause's operator, so any partial results can be joined
  SetsFlag,  // only stores one constant
  Other,
};

/// `join` is the clause's operator, or a comparison for a minimum or maximum. `define` imports a callee's
/// body.
ReductionUse findReductionUse(const Block& iteration, const Variable* variable, Operator join,
                              const std::function<void(Function&)>& define);

}  // namespace inlay::frontend
