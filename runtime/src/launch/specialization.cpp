#include "launch/specialization.hpp"

namespace inlay::detail {

void retain(const Specialization& kernel) noexcept { ++kernel.owners_; }

void release(const Specialization& kernel) noexcept {
  if (--kernel.owners_ == 0) delete &kernel;
}

}  // namespace inlay::detail
