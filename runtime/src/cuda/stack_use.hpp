// How much stack a kernel that recurses can need. The driver sizes stacks by itself only for other kernels.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "inlay/glue.hpp"

namespace inlay::runtime::cuda {

/// The frames of a kernel and of all that it calls, in bytes.
struct StackUse {
  std::size_t once = 0;      // of the functions that are in no cycle of calls
  std::size_t perLevel = 0;  // of the others
};

using StackUses = std::map<std::string, StackUse, std::less<>>;

/// Takes the frames from the log of `ptxas -v`, and the cycles from the PTX. The CUBIN's .nv.info will not
/// do: from sm_90 on, it gives each function its kernel's frame size.
StackUses measureStacks(std::string_view log, std::string_view ptx);

/// An upper bound for one thread in any phase of `kernel`.
std::size_t stackBytes(const StackUses& uses, const glue::Kernel& kernel);

/// The highest recursion limit, up to the kernel's own, for which that is at most `bytes`. 0 if there is
/// none.
unsigned highestLimit(const StackUses& uses, const glue::Kernel& kernel, std::size_t bytes);

}  // namespace inlay::runtime::cuda
