// The memory in which a kernel notes which iteration has used each element of the arrays that it checks.
#pragma once

#include "marshal/transfer.hpp"

namespace inlay::runtime {

class Stamps {
 public:
  /// Both arguments must outlive this object.
  Stamps(const Snapshot& snapshot, const Transfer& transfer);

  /// Returns the value for kChecksSymbol. It may return before it is done.
  const void* prepare(StreamHandle stream);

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
    std::byte* stamps = nullptr;
    std::byte* sharers = nullptr;
  };
  struct Table {
    std::uint64_t loop;
    std::byte* stamps;
    std::size_t stampCount;
    std::byte* arrays;
    std::size_t arrayCount;
    std::uint64_t site = 0;
    std::size_t address = 0, iteration = 0, other = 0, columns = 0;
    const std::byte* sharer = nullptr;
  };

  Scratch<Array> findArrays() const;
  std::size_t grainsOf(const Array& array) const;
  std::size_t countGrains() const;
  std::string nameOf(std::uintptr_t address) const;

  const Snapshot& snapshot_;
  const Transfer& transfer_;
  Scratch<Array> arrays_;
  std::size_t grains_;
  LaunchMemory memory_;  // the table, the arrays, the stamps and the sharers
  std::byte* address_;
  Table table_ = {};
};

}  // namespace inlay::runtime
