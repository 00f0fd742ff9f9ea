#pragma once

#include <functional>

#include "support/diagnostics.hpp"

namespace inlay {

/// Runs `work` on a stack that is ample for all that the limits allow. Clang and the YAML parser recurse
/// before any limit can be checked: if they use it up, this reports an error and ends the process with
/// status 1. `work` must not throw.
void runOnLargeStack(const std::function<void()>& work);

/// Within such `work`: calls `work` for each number below `count`, on up to `jobs` threads with such stacks.
/// Throws what it does.
void forEachSideBySide(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

/// As runOnLargeStack, but inside a user's program, whose signals are its own. Throws what `work` does.
void callOnLargeStack(const std::function<void()>& work);

/// While it lives, says which place is at fault if the stack runs out.
class StackBlame {
 public:
  explicit StackBlame(std::function<Location()> place);
  StackBlame(const StackBlame&) = delete;
  StackBlame& operator=(const StackBlame&) = delete;
  ~StackBlame();

 private:
  std::function<Location()> outer_;
};

}  // namespace inlay
