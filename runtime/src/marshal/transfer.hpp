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

  std::span<const std::byte> memory() const { return {memory_.address(), placement_.size}; }
  /// Of a plain or converted range, or a Buffer, on the device.
  std::uintptr_t addressOf(RangeId id) const;

  /// May return before it is done.
  void copyIn(StreamHandle stream);
  /// Whether `copyIn` reads the arguments' own memory, and not only what is staged here.
  bool readsHostInPlace() const;

  bool writesHost() const;
  /// Leaves alone what the kernel has not changed, since other threads may have. If it throws, host memory is
  /// as it was.
  void copyBack(StreamHandle stream);

 private:
  /// A vector of these is not filled when it is made.
  struct UnsetByte {
    UnsetByte() {}  // NOLINT(modernize-use-equals-default): that would zero it
    std::byte value;
  };

  template <class Visitor>
  void forEachChangedLeaf(bool own, const Visitor& visit) const;
  const std::byte* originalOf(const Copy& copy) const;
  void downloadArrays(StreamHandle stream) const;
  std::size_t stagedOutputSize() const;
  void rejectLostWrites() const;

  const Snapshot& snapshot_;
  const Placement& placement_;
  LaunchMemory memory_;
  Scratch<std::byte> staging_;
  Scratch<std::byte> results_;  // the same after the kernel
  Scratch<Scratch<UnsetByte>>
      originals_;  // for each of the placement's `copiesOut`, if it is large and has a grain
};

}  // namespace inlay::runtime
