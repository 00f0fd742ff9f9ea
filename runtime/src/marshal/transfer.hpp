// Moving the data of one launch to the device and back.
#pragma once

#include "launch/launch_memory.hpp"
#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

class Transfer {
 public:
  /// Fills in the snapshot's device addresses. Both arguments must outlive this object.
  Transfer(Snapshot& snapshot, const Placement& placement);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// May return before it is done.
  void copyIn(StreamHandle stream) const;
  /// Whether `copyIn` reads the arguments' own memory, and not only what is staged here.
  bool readsHostInPlace() const;

  bool writesHost() const;
  /// If it throws, host memory is as it was.
  void copyBack(StreamHandle stream);

 private:
  template <class Visitor>
  void forEachWrittenLeaf(bool own, const Visitor& visit) const;
  void downloadArrays(StreamHandle stream) const;
  std::size_t stagedOutputSize() const;
  void rejectLostWrites() const;

  const Snapshot& snapshot_;
  const Placement& placement_;
  LaunchMemory memory_;
  Scratch<std::byte> staging_;
};

}  // namespace inlay::runtime
