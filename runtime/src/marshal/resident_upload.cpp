#include "marshal/resident_upload.hpp"

#include "marshal/compared.hpp"
#include "marshal/leaves.hpp"

namespace inlay::runtime {
namespace {

/// All of a kind that are alive in the process.
template <class T>
class Living {
 public:
  static Living& instance() {
    // Never destroyed: static destructors may still launch.
    static auto* const living = new Living;
    return *living;
  }

  void add(const std::shared_ptr<const T>& member) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(members_, [](const auto& other) { return other.expired(); });
    members_.push_back(member);
    hasAny_ = true;
  }

  Scratch<std::shared_ptr<const T>> all() {
    Scratch<std::shared_ptr<const T>> found;
    if (!hasAny_) return found;
    const std::scoped_lock lock(mutex_);
    for (const std::weak_ptr<const T>& member : members_) {
      if (std::shared_ptr<const T> alive = member.lock()) found.push_back(std::move(alive));
    }
    hasAny_ = !found.empty();
    return found;
  }

 private:
  std::atomic<bool> hasAny_ = false;
  std::mutex mutex_;
  std::vector<std::weak_ptr<const T>> members_;
};

/// Only its size tells which class a merged layout is of.
Footprint::LayoutTest testOfLayouts(const ResidentUpload& upload, const Range& range,
                                    const glue::Kernel& kernel) {
  return [isMerged = upload.isMerged(), own = range.element, &kernel](const glue::Layout* layout) {
    return isMerged ? layout->hostSize == own->hostSize : areComparable(kernel, own, layout);
  };
}

}  // namespace

bool ResidentUpload::meets(const Range& range, const glue::Kernel& kernel) const {
  if (range.kind != Range::Kind::Converted && range.kind != Range::Kind::Plain) return false;
  return footprint->meets(range, testOfLayouts(*this, range, kernel)) ||
         (isCompared(kernel, range.element) &&
          footprint->overlaps(range.begin(), range.end() + (range.isMark ? 1 : 0)));
}

const std::byte* ResidentUpload::addressOf(const Range& range, const glue::Kernel& kernel) const {
  if (range.isMark && (!range.isPlain() || isCompared(kernel, range.element))) {
    const std::byte* address = footprint->addressOfMark(range, testOfLayouts(*this, range, kernel));
    if (address != nullptr || !range.isPlain()) return address;
  }
  // What a converted object leads to may be written, and the launch would not see that as an overlap.
  if (tracking != nullptr && (!range.isPlain() || footprint->writes(range.begin(), range.end())))
    return nullptr;
  return footprint->addressOf(range);
}

void ResidentPart::writeParameter(std::byte* image) const {
  std::ranges::copy(parameter, image);
  for (const Mirror& mirror : mirrors)
    upload->memory.download(mirror.offset, image + mirror.image, mirror.size);
}

std::shared_ptr<ResidentUpload> makeUpload(Snapshot& snapshot, Placement placement,
                                           std::unique_ptr<Tracking> tracking) {
  auto made = std::make_shared<ResidentUpload>();
  made->memory = detail::DeviceMemory(placement.size, 1, placement.alignment);
  made->footprint = std::make_shared<Footprint>(snapshot, placement, made->memory.address());
  std::optional<Transfer> once;
  Transfer& transfer = tracking != nullptr
                           ? tracking->transfer.emplace(snapshot, tracking->placement = std::move(placement),
                                                        made->memory.address())
                           : once.emplace(snapshot, placement, made->memory.address());
  transfer.copyIn(nullptr);
  device().wait(nullptr);  // launches on any stream may use it
  transfer.dropStaging();
  made->groups = transfer.groups();
  made->tracking = std::move(tracking);
  Living<ResidentUpload>::instance().add(made);
  return made;
}

void outdateResidents(const Footprint& downloaded, const ResidentUpload* own) {
  for (const auto& upload : Living<ResidentUpload>::instance().all()) {
    if (upload.get() != own && !upload->isOutdated && downloaded.writes(*upload->footprint))
      upload->isOutdated = true;
  }
}

void outdateResidents(const Snapshot& snapshot) {
  if (!snapshot.writes) return;
  for (const auto& upload : Living<ResidentUpload>::instance().all()) {
    for (RangeId id = 0; !upload->isOutdated && id < snapshot.ranges.size(); ++id) {
      if (!snapshot.comesBack(id)) continue;
      // Even a Buffer, which may wrap the host's memory.
      forEachStretch(snapshot, snapshot.ranges[id], [&](std::uintptr_t begin, std::uintptr_t end) {
        if (upload->footprint->overlaps(begin, end)) upload->isOutdated = true;
      });
    }
  }
}

void announce(const std::shared_ptr<const Unfetched>& changes) { Living<Unfetched>::instance().add(changes); }

Scratch<std::shared_ptr<const Unfetched>> allUnfetched() { return Living<Unfetched>::instance().all(); }

}  // namespace inlay::runtime
