// A Resident's graph on the device.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "inlay/buffer.hpp"
#include "marshal/footprint.hpp"
#include "marshal/merged_layouts.hpp"
#include "marshal/overlaps.hpp"
#include "marshal/transfer.hpp"

namespace inlay::runtime {

/// The host memory whose contents a Resident's launches have changed on the device.
struct Unfetched {
  std::shared_ptr<const Footprint> footprint;
  const detail::ResidentState* owner;
  const char* writer;  // an entry point
};

/// What it takes to tell the changes in an upload.
struct Tracking {
  // Several kernels' arguments, as those of one.
  MergedLayouts layouts;
  std::vector<glue::Argument> arguments;
  glue::Kernel kernel = {};

  Snapshot snapshot = {};
  Placement placement;
  std::optional<Transfer> transfer;
};

struct ResidentUpload {
  detail::DeviceMemory memory;
  std::shared_ptr<const Footprint> footprint;
  const std::byte* groups = nullptr;
  std::unique_ptr<Tracking> tracking;  // if kernels may write it

  mutable std::atomic<bool> isOutdated = false;  // the host's graph is known to have changed

  mutable std::mutex mutex;
  mutable std::vector<std::byte> copy;  // of `memory`, once another argument has led into it
  /// The uploads and changes that were found to have nothing to do with this one, and whether a kernel may
  /// compare their addresses.
  mutable std::map<std::weak_ptr<const void>, bool, std::owner_less<>> separate;

  /// Its layouts are none of any kernel's own.
  bool isMerged() const { return tracking != nullptr && !tracking->arguments.empty(); }
  /// Where another argument's range is in it, if that may lead there.
  const std::byte* addressOf(const Range& range, const glue::Kernel& kernel) const;
  /// Whether the range is of objects that it has or marks, in a layout that the kernel compares with the
  /// range's.
  bool meets(const Range& range, const glue::Kernel& kernel) const;
};

/// What one kernel's argument is in an upload.
struct ResidentPart {
  detail::ResidentState* owner;  // lasts only as long as the call that launches
  std::shared_ptr<const ResidentUpload> upload;
  std::vector<std::byte> parameter;
  std::vector<Mirror> mirrors;  // with offsets in `parameter`
  std::string overlap;          // as findOverlap gives it
  bool writes = false;
  bool relinks = false;
  bool isCompared = false;  // as hasComparedRanges says
  bool isOrdered = false;   // as hasOrderedRanges says

  void writeParameter(std::byte* image) const;
};

/// Puts what a snapshot has on the device. With `tracking`, the snapshot must be that one's.
std::shared_ptr<ResidentUpload> makeUpload(Snapshot& snapshot, Placement placement,
                                           std::unique_ptr<Tracking> tracking);

/// Marks each upload whose host memory the launch may have written, to be made again.
void outdateResidents(const Snapshot& snapshot);
/// Likewise after a download from `own`.
void outdateResidents(const Footprint& downloaded, const ResidentUpload* own);

/// Launches are checked against it for as long as it lives.
void announce(const std::shared_ptr<const Unfetched>& changes);
Scratch<std::shared_ptr<const Unfetched>> allUnfetched();

}  // namespace inlay::runtime
