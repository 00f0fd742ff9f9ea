// The memory in which a kernel notes which iteration has used each element of the arrays that it checks.
#pragma once

#include "launch/launch_memory.hpp"
#include "marshal/transfer.hpp"

namespace inlay::runtime {

class Stamps {
 public:
  /// The arguments must outlive this object. With `onlyMarks` the kernel notes no more than which elements it
  /// has stored to, which is much faster.
  Stamps(const Transfer& transfer, std::span<const std::byte> frame, bool onlyMarks);

  /// Returns the value for kChecksSymbol. It may return before it is done.
  const void* prepare(StreamHandle stream);

  /// Once the kernel has ended: whether marks have left open if there is a conflict.
  bool isInconclusive() const;

  struct Conflict {
    int site;
    std::string details;
  };
  /// Once the kernel has failed.
  std::optional<Conflict> conflict() const;

 private:
  // These two are laid out as inlay_stamped and inlay_checks in the .cu.
  struct Array {
    std::uintptr_t begin;
    std::size_t size;
    std::size_t firstGrain = 0;
  };
  struct Table {
    std::uint64_t loop;
    std::byte* stamps;
    std::byte* sharers;
    std::size_t stampCount;
    std::byte* marks;
    std::size_t marksOfCore;
    std::size_t isMarkedTwice;
    std::byte* arrays;
    std::size_t arrayCount;
    std::uint64_t site = 0;
    std::size_t address = 0, iteration = 0, other = 0, columns = 0;
    const std::byte* sharer = nullptr;
  };

  Scratch<Array> findArrays(std::span<const std::byte> frame) const;
  std::size_t bytesToClear() const;
  std::string nameOf(std::uintptr_t address) const;

  std::size_t grain_;
  Scratch<const Transfer*> transfers_;  // the launch's, and those of the Residents that it writes
  Scratch<Array> arrays_;
  std::size_t grains_;
  std::size_t markWords_;  // for each core; 0 if there are stamps
  LaunchMemory memory_;    // the table, the arrays, and the marks or else the stamps and the sharers
  std::byte* address_;
  Table table_ = {};
};

}  // namespace inlay::runtime
