// What lies beside the arrays of a launch that `verify` makes, and who touches it.
#pragma once

#include <mutex>

#include "marshal/transfer.hpp"

namespace inlay::runtime {

class Surroundings final : public Watcher {
 public:
  /// The arguments must outlive this object.
  Surroundings(const Snapshot& snapshot, const Transfer& transfer);

  std::span<const std::byte> memory() const override { return memory_; }
  bool allows(const std::byte* address, std::size_t size, bool writes) override;
  void noteFault(const std::string& what) override;
  void noteOverflow(const char* file, unsigned line) override;

  /// Once the kernel has ended. Each is the first, or empty.
  const std::string& fault() const { return fault_; }
  const std::string& overflow() const { return overflow_; }

 private:
  struct Stretch {
    std::uintptr_t begin;
    std::uintptr_t end;
    RangeId range;
  };

  bool contains(std::uintptr_t address) const;

  const Snapshot& snapshot_;
  std::span<const std::byte> memory_;
  std::vector<Stretch> stretches_;  // sorted, and none within another
  std::mutex mutex_;
  std::string fault_;
  std::string overflow_;
};

}  // namespace inlay::runtime
