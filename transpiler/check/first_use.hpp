// The branches in which an object sets itself up when it is first used. If the device cannot run one, it
// becomes a failure, which a launch gets to only if the host has not used the object yet.
#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Statements of an imported function, to which only a test of its object's members leads.
class FirstUse {
 public:
  FirstUse(Block& block, std::size_t first, Location location, std::set<const Field*> state)
      : block_(&block), first_(first), location_(location), state_(std::move(state)) {}

  // These two change what the next binding sees.
  void cut(Program& program);
  void restore();

  /// The kernels check the writes to its members as they run, which would only end in a conflict.
  [[nodiscard]] bool isContested(const Kernels& kernels) const;
  /// Other code of the kernels assigns a member that it tests, so the host is not alone in deciding.
  [[nodiscard]] bool isDecidedOnDevice(const Kernels& kernels) const;

 private:
  Block* block_;
  std::size_t first_;
  Location location_;
  std::set<const Field*> state_;
  Block original_;
};

std::vector<FirstUse> findFirstUses(const Kernels& kernels);

}  // namespace inlay
