#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Marks the loop of an `inlay::map` as Packed if it does a little arithmetic on each number, and so waits
/// for memory. Reading several elements before writing any is right for all arguments, since iterations have
/// no order.
void packMap(Program& program, Kernel& kernel);

}  // namespace inlay
