// The stacks on which kernels run.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "scratch.hpp"

namespace inlay::runtime::cpu {

/// Memory above a guard that faults. A page costs nothing until it is touched.
class Stack {
 public:
  /// `size` is a number of whole pages. Throws Error.
  explicit Stack(std::size_t size);

  std::span<std::byte> memory() const;

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::byte* mapping) const;
  };

  std::unique_ptr<std::byte, Unmap> mapping_;
};

/// Keeps stacks between launches, since mapping one costs more than running a thread.
class StackPool {
 public:
  /// Each stack is two mappings, and Linux allows a process 65,530 unless it is told otherwise.
  static constexpr std::size_t kCapacity = 16384;

  /// Stacks of one size, which go back to the pool afterwards.
  class Lease {
   public:
    explicit Lease(StackPool& pool) : pool_(pool) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { shrinkTo(0); }

    /// From now on its stacks have at least `size` bytes.
    void setSize(std::size_t size);
    /// Throws Error.
    void growTo(std::size_t count);
    void shrinkTo(std::size_t count);
    std::span<std::byte> operator[](std::size_t index) const { return stacks_[index].memory(); }

   private:
    StackPool& pool_;
    std::size_t size_ = 0;
    Scratch<Stack> stacks_;
  };

 private:
  Stack take(std::size_t size);

  std::mutex mutex_;
  std::map<std::size_t, std::vector<Stack>> idle_;  // by size
  std::size_t count_ = 0;                           // idle or leased
};

}  // namespace inlay::runtime::cpu
