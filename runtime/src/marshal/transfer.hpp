// Moving the data of one launch to the device and back.
#pragma once

#include "inlay/buffer.hpp"
#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

class Transfer {
 public:
  /// Uploads, and fills in the snapshot's device addresses. Both arguments must outlive this object.
  Transfer(Snapshot& snapshot, const Placement& placement);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// The addresses of the kernel's parameters.
  void** parameters() { return parameters_.data(); }

  /// Brings back the result and what was written. Host data changes only once nothing else can fail.
  void copyBack(std::span<std::byte> result);

 private:
  bool staged(const Copy& copy) const { return copy.offset < placement_.stagedSize; }
  bool written(const Leaf& leaf) const;
  const std::byte* stagedBytesOf(const Leaf& leaf) const;
  std::size_t stagedOutputSize() const;
  void rejectLostWrites() const;
  void downloadLargeRanges() const;

  const Snapshot& snapshot_;
  const Placement& placement_;
  detail::DeviceMemory memory_;
  std::vector<std::byte> staging_;
  std::byte* result_;
  std::vector<void*> parameters_;
};

}  // namespace inlay::runtime
