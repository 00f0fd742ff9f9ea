#include "marshal/residents.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "fork.hpp"
#include "inlay/error.hpp"
#include "inlay/resident.hpp"
#include "marshal/distances.hpp"
#include "marshal/paths.hpp"
#include "marshal/resident_upload.hpp"
#include "marshal/upload.hpp"

namespace inlay::detail {

class ResidentState {
 public:
  using Upload = std::shared_ptr<const runtime::ResidentUpload>;  // null if the layout does not match

  bool has(const glue::Layout* layout) {
    const std::scoped_lock lock(mutex_);
    return uploads_.contains(layout);
  }

  template <class Make>
  Upload obtain(const glue::Layout* layout, const Make& make) {
    const std::scoped_lock lock(mutex_);
    const auto found = uploads_.find(layout);
    if (found != uploads_.end() && (found->second == nullptr || !found->second->isOutdated))
      return found->second;
    uploads_.erase(layout);
    return uploads_.emplace(layout, make()).first->second;
  }

  /// Launches in progress keep what they use.
  void clear() {
    const std::scoped_lock lock(mutex_);
    uploads_.clear();
  }

 private:
  std::recursive_mutex mutex_;  // an extent may launch
  std::map<const glue::Layout*, Upload> uploads_;
};

std::shared_ptr<ResidentState> makeResidentState() { return std::make_shared<ResidentState>(); }

void dropUploads(ResidentState& state) {
  const runtime::DelayFork delay;
  state.clear();
}

}  // namespace inlay::detail

namespace inlay::runtime {
namespace {

using Upload = detail::ResidentState::Upload;

/// All that may be alive.
struct Uploads {
  std::atomic<bool> hasAny = false;
  std::mutex mutex;
  std::vector<std::weak_ptr<const ResidentUpload>> all;
};

Uploads& allUploads() {
  // Never destroyed: static destructors may still launch.
  static auto* const instance = new Uploads;
  return *instance;
}

Upload makeUpload(Snapshot snapshot) {
  if (!snapshot.matches) return nullptr;
  if (!snapshot.problem.empty()) throw Error(snapshot.problem);
  for (const RangeId id : snapshot.uploads) {
    if (!snapshot.ranges[id].written) continue;
    throw Error("the kernel writes '" + spell(snapshot, writerOf(snapshot, id)) +
                "', but a Resident is only read; pass the object itself");
  }

  rejectLostDistances(snapshot, true);

  // Plain arrays are copied on the CPU too, so that both devices ignore later changes.
  const Placement placement = place(snapshot, PlainRanges::Move);
  auto made = std::make_shared<ResidentUpload>();
  made->memory = detail::DeviceMemory(placement.size, 1, placement.alignment);
  const Scratch<std::byte> staging = stage(snapshot, placement, made->memory.address());
  upload(nullptr, placement, staging, made->memory.address());
  device().wait(nullptr);  // launches on any stream may use it
  const std::byte* image = snapshot.bytes.data();
  made->parameter.assign(image, image + snapshot.ranges.front().deviceSize());
  made->footprint = Footprint(snapshot, placement, made->memory.address());
  const std::scoped_lock lock(allUploads().mutex);
  std::erase_if(allUploads().all, [](const auto& other) { return other.expired(); });
  allUploads().all.push_back(made);
  allUploads().hasAny = true;
  return made;
}

/// Whether the upload still has what the host has, wherever the snapshot's ranges lie in it.
bool isCurrent(const ResidentUpload& upload, const Snapshot& snapshot) {
  const auto addressOf = [&](RangeId id) {
    return snapshot.ranges[id].kind != Range::Kind::Buffer ? upload.footprint.addressOf(snapshot.ranges[id])
                                                           : nullptr;
  };
  Scratch<std::byte> images = snapshot.bytes;
  resolveLinks(snapshot.links, images, addressOf);
  const std::scoped_lock lock(upload.mutex);
  return std::ranges::all_of(snapshot.uploads, [&](RangeId id) {
    const Range& range = snapshot.ranges[id];
    const std::byte* resident = range.deviceSize() != 0 ? addressOf(id) : nullptr;
    if (resident == nullptr) return true;
    if (!device().isHost()) {
      if (upload.mirror.empty()) {
        std::vector<std::byte> mirror(upload.memory.size());
        upload.memory.download(0, mirror.data(), mirror.size());
        upload.mirror = std::move(mirror);
      }
      resident = &upload.mirror[resident - upload.memory.address()];
    }
    return std::memcmp(resident, range.isPlain() ? range.host : &images[range.image], range.deviceSize()) ==
           0;
  });
}

std::string nameOf(const Snapshot& snapshot, std::size_t position) {
  return "the Resident '" + std::string(snapshot.entry->name) + "." +
         snapshot.kernel->arguments[position].name + "'";
}

bool areSeparate(const Upload& first, const Upload& second) {
  const std::scoped_lock lock(first->mutex);
  if (first->separate.contains(second)) return true;
  if (first->footprint.shares(second->footprint)) return false;
  std::erase_if(first->separate, [](const auto& other) { return other.expired(); });
  first->separate.insert(second);
  return true;
}

bool writesInto(const Snapshot& snapshot, RangeId id, const Footprint& footprint) {
  const Range& range = snapshot.ranges[id];
  return range.kind != Range::Kind::Buffer && snapshot.comesBack(id) &&
         footprint.overlaps(range.begin(), range.end());
}

bool liesPartlyIn(const Range& range, const Footprint& footprint) {
  return (range.kind == Range::Kind::Plain || range.kind == Range::Kind::Converted) &&
         footprint.shares(range);
}

bool isOverlapped(const Snapshot& snapshot, const Footprint& footprint) {
  for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
    if (writesInto(snapshot, id, footprint) || liesPartlyIn(snapshot.ranges[id], footprint)) return true;
  }
  return false;
}

void rejectOverlapsWith(const Snapshot& snapshot, std::size_t position) {
  const Footprint& footprint = snapshot.residents[position]->footprint;
  for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
    const Range& range = snapshot.ranges[id];
    if (writesInto(snapshot, id, footprint)) {
      throw Error("the kernel writes '" + spell(snapshot, writerOf(snapshot, id)) + "', which overlaps " +
                  nameOf(snapshot, position) + "; a Resident is only read, so pass separate memory");
    }
    if (liesPartlyIn(range, footprint)) {
      throw Error("'" + spell(snapshot, range.origin()) + "' lies partly in " + nameOf(snapshot, position) +
                  ", so the device would hold some elements twice; make it part of the Resident");
    }
  }
}

}  // namespace

std::optional<ResidentUploads> uploadResidents(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                                               std::span<const detail::HostArgument> arguments) {
  ResidentUploads uploads;
  bool othersMatch = false;
  for (std::size_t i = 0; i < std::min(arguments.size(), kernel.arguments.size()); ++i) {
    detail::ResidentState* resident = arguments[i].resident;
    const glue::Layout* layout = kernel.arguments[i].layout;
    if (resident == nullptr || layout == nullptr) continue;
    // A graph is not uploaded for a variant that the other arguments rule out.
    if (!othersMatch && !resident->has(layout)) {
      othersMatch = takeSnapshot(entry, kernel, arguments).matches;
      if (!othersMatch) return std::nullopt;
    }
    uploads.resize(arguments.size());
    uploads[i] =
        resident->obtain(layout, [&] { return makeUpload(takeSnapshotOf(i, entry, kernel, arguments)); });
    if (uploads[i] == nullptr) return std::nullopt;
  }
  return uploads;
}

bool findOutdatedResidents(const Snapshot& snapshot, std::span<const detail::HostArgument> arguments) {
  if (snapshot.residents.empty()) return false;
  std::optional<Snapshot> others;
  if (snapshot.leadsIntoResident) others = takeSnapshot(*snapshot.entry, *snapshot.kernel, arguments);
  bool found = false;
  for (const Upload& upload : snapshot.residents) {
    if (upload == nullptr) continue;
    if (isOverlapped(snapshot, upload->footprint) ||
        (others && (!others->matches || !isCurrent(*upload, *others))))
      upload->isOutdated = found = true;
  }
  return found;
}

void outdateResidents(const Snapshot& snapshot) {
  if (!snapshot.writes || !allUploads().hasAny) return;
  const std::scoped_lock lock(allUploads().mutex);
  for (const auto& known : allUploads().all) {
    const Upload upload = known.lock();
    for (RangeId id = 0; upload != nullptr && !upload->isOutdated && id < snapshot.ranges.size(); ++id) {
      // A Buffer may wrap the host's memory.
      const Range& range = snapshot.ranges[id];
      if (writesInto(snapshot, id, upload->footprint) ||
          (range.written && upload->footprint.overlaps(range.begin(), range.end())))
        upload->isOutdated = true;
    }
  }
}

void rejectResidentOverlaps(const Snapshot& snapshot) {
  const ResidentUploads& uploads = snapshot.residents;
  for (std::size_t i = 0; i < uploads.size(); ++i) {
    if (uploads[i] == nullptr) continue;
    rejectOverlapsWith(snapshot, i);
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (uploads[earlier] == nullptr || uploads[earlier] == uploads[i]) continue;
      if (areSeparate(uploads[earlier], uploads[i])) continue;
      throw Error(nameOf(snapshot, earlier) + " shares objects with " + nameOf(snapshot, i) +
                  ", so the device would hold them twice; pass the smaller one as an ordinary argument");
    }
  }
}

}  // namespace inlay::runtime
