// Moving the data of a launch or a Resident to the device and back.
#pragma once

#include <functional>

#include "device.hpp"
#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

class Transfer {
 public:
  /// Is given bytes that belong at `host`.
  using Store = std::function<void(std::byte* host, const std::byte* value, std::size_t size)>;

  /// Fills in the snapshot's device addresses for the allocation at `memory`. All must outlive this object.
  Transfer(Snapshot& snapshot, const Placement& placement, std::byte* memory);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  const Snapshot& snapshot() const { return snapshot_; }
  std::span<const std::byte> memory() const { return {memory_, placement_.size}; }
  /// Of a plain or converted range, or a Buffer, on the device. For objects in columns it is their tile.
  std::span<const std::byte> memoryOf(RangeId id) const;
  const std::byte* groups() const { return placement_.groups.addressIn(memory_); }

  std::size_t groupsSize() const { return memory_ + placement_.stagedSize - groups(); }

  /// May return before it is done.
  void copyIn(StreamHandle stream);
  /// Once that is done.
  void dropStaging() { staging_ = Bytes(); }
  /// Whether `copyIn` reads the arguments' own memory, and not only what is staged here.
  bool readsHostInPlace() const;

  bool writesHost() const;
  /// Leaves alone what the kernel has not changed, since other threads may have. If it throws, host memory is
  /// as it was.
  void copyBack(StreamHandle stream);

  /// For a Resident: gives what has changed since the upload, or since the last call that `settles`.
  void forEachChange(const Store& store, bool settles);

 private:
  /// A vector of these is not filled when it is made.
  struct UnsetByte {
    UnsetByte() {}  // NOLINT(modernize-use-equals-default): that would zero it
    std::byte value;
  };
  using Bytes = Scratch<UnsetByte>;

  template <class Visitor>
  void forEachChangedLeaf(const std::byte* results, bool own, const Visitor& visit) const;
  template <class Visitor>
  void fetchChanges(StreamHandle stream, bool settles, const Visitor& store);
  std::size_t stagedOutputSize() const;

  Snapshot& snapshot_;
  const Placement& placement_;
  std::byte* memory_;
  Bytes staging_;    // the CPU device's memory is filled directly
  Bytes originals_;  // of the placement's `copiesOut` that have a grain, one after another
};

}  // namespace inlay::runtime
