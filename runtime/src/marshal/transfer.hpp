// Moving the data of one launch to the device and back.
#pragma once

#include "marshal/launch_memory.hpp"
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
  template <class Visitor>
  void forEachWrittenLeaf(bool own, const Visitor& visit) const;
  std::size_t stagedOutputSize() const;
  void download(std::size_t offset, std::byte* host, std::size_t size) const;
  void rejectLostWrites() const;
  void downloadLargeRanges() const;

  const Snapshot& snapshot_;
  const Placement& placement_;
  LaunchMemory memory_;
  Scratch<std::byte> staging_;
  std::byte* result_;
  Scratch<void*> parameters_;
};

}  // namespace inlay::runtime
