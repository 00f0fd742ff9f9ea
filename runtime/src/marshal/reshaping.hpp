// How the objects that a kernel reaches hang together after one run, against another run.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Ordinary code may resize a container or redirect a pointer where the kernel does not, and free what was
/// there.
class Reshaping {
 public:
  /// Both come from `takeChecks` of the same arguments.
  Reshaping(const Snapshot& launched, const Snapshot& called);

  /// The name of the first value that leads elsewhere, or to another number of elements.
  [[nodiscard]] const std::optional<std::string>& first() const { return first_; }
  /// Whether these bytes were reached after the launch, and are not after the call.
  [[nodiscard]] bool mayBeFreed(const std::byte* host, std::size_t size) const;

 private:
  using Stretches = std::vector<std::pair<std::uintptr_t, std::uintptr_t>>;

  std::optional<std::string> first_;
  Stretches launched_;  // both are empty if nothing differs
  Stretches called_;
};

}  // namespace inlay::runtime
