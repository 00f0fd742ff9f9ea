// One walk over the live arguments, as one kernel's layouts describe them. No device is involved yet.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "inlay/arguments.hpp"
#include "inlay/glue.hpp"
#include "marshal/batches.hpp"
#include "scratch.hpp"

namespace inlay::runtime {

struct ResidentPart;

/// By the position of the argument. Empty if none is a Resident.
using ResidentParts = Scratch<std::shared_ptr<const ResidentPart>>;

/// A value that the walk met. Its name is worked out only for a message.
struct Place {
  RangeId range;
  std::size_t offset;  // from the range's host address, as if a batch's objects lay side by side
};

/// Host elements that lie side by side: an argument, or what a value leads to.
struct Range {
  enum class Kind : unsigned char {
    Parameter,  // an argument itself
    Inline,     // behind an Embedded or Indirect; its image is part of its parent's
    Plain,      // the same bytes on both sides
    Converted,  // has an image of its own
    Buffer,     // already on the device; `host` is its address there
    Checked,    // the device needs nothing of it
  };
  static constexpr std::size_t kNoImage = std::numeric_limits<std::size_t>::max();

  const std::byte* host;
  const glue::Layout* element;
  std::size_t count = 1;
  std::size_t image = kNoImage;  // offset in Snapshot::bytes
  // The first value that led to it; the offset of a Parameter is its position among the arguments.
  std::size_t parentOffset = 0;
  RangeId parent = 0;
  Kind kind;
  bool listed : 1 = false;  // its elements are named with an index
  bool live : 1 = true;     // not a copy made for the call
  bool own : 1 = true;      // false if an Embedded led out of the uploaded object
  bool written : 1 = false;
  bool repeated : 1 = false;
  bool unread : 1 = false;  // by every way to it
  bool overwritten : 1 = false;
  bool isMark : 1 = false;    // only the place that a pointer leads to, where there may be no object
  bool gathered : 1 = false;  // `host` is a container, whose elements are Inline ranges
  /// Its elements are items of Snapshot::batches, from `parentOffset` on. They overlap no other range.
  bool isBatch : 1 = false;

  bool hasImage() const { return image != kNoImage; }
  bool isPlain() const { return kind == Kind::Plain || kind == Kind::Buffer; }
  std::size_t deviceSize() const { return count * element->deviceSize; }
  /// Objects with no state on the device still have addresses of their own.
  std::size_t deviceStride() const { return std::max<std::size_t>(element->deviceSize, 1); }
  /// From one element's address on the device to the next one's.
  std::size_t addressStep() const { return element->isInColumns ? 1 : deviceStride(); }
  /// A batch stands at an address of its own that no memory has.
  std::uintptr_t begin() const {
    return isBatch ? std::uintptr_t{1} << 63 | parentOffset : reinterpret_cast<std::uintptr_t>(host);
  }
  /// A plain range whose contents the kernel ignores covers no host memory.
  std::uintptr_t end() const {
    return begin() + (isPlain() ? deviceSize() : gathered || isBatch ? 1 : count * element->hostSize);
  }
};

/// What stands in the place of a device address until the transfer.
struct Link {
  RangeId range;
  std::uint32_t index;  // in a batch
  unsigned tag;

  std::uint64_t packed() const {
    return std::uint64_t{tag} << glue::kTagShift | std::uint64_t{index} << 32 | range;
  }
  static Link at(const std::byte* image) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, image, sizeof(bits));
    return {static_cast<RangeId>(bits), static_cast<std::uint16_t>(bits >> 32),
            static_cast<unsigned>(bits >> glue::kTagShift)};
  }
};

/// As memcpy, but with no call for a single number.
inline void copyNumbers(std::byte* target, const std::byte* source, std::size_t size) {
  size == 4   ? std::memcpy(target, source, 4)
  : size == 8 ? std::memcpy(target, source, 8)
              : std::memcpy(target, source, size);
}

/// Links that lie side by side in Snapshot::bytes.
struct LinkRow {
  std::size_t image : 48;
  std::size_t count : 16;
};

/// A later way to a range, which is the first to write it or to read it from all threads.
struct Claim {
  RangeId range;
  bool written;
  bool repeated;
  Place place;
};

/// One way to a range that a parallel loop uses.
struct RangeUse {
  RangeId range;
  const glue::LoopUse* use;
  Place place;
};

/// One comparison of a live value with what the kernel was made for.
struct Check {
  Place place;
  const glue::Layout* layout;
  const void* data;            // the target; for a Constant or Choice, the value itself
  const std::type_info* type;  // of a polymorphic target
  bool matches;
};

struct Snapshot {
  const glue::EntryPoint* entry;
  const glue::Kernel* kernel;
  ResidentParts residents = {};

  Scratch<std::byte> bytes = {};         // the images of parameters and of converted ranges
  Scratch<std::size_t> parameters = {};  // offsets in `bytes`
  Scratch<Range> ranges = {};            // each after its parent
  Scratch<RangeId> uploads = {};         // the plain and converted ranges, depth first
  std::shared_ptr<Batches> batches = {};
  Scratch<LinkRow> links = {};
  Scratch<Claim> claims = {};
  Scratch<RangeUse> uses = {};
  std::optional<Place> duplicate = {};  // a handle to an object that is not `distinct`
  bool writes = false;
  bool meetsWrittenAgain = false;  // two values lead to one plain range, which is written
  bool relinks = false;  // it has pointers that the kernel assigns, or what they may come to lead to
  bool leadsIntoResident = false;  // from another argument
  bool ordersResident = false;     // and by a pointer that is LoopUse::isOrdered

  bool matches = true;
  Scratch<Check> checks = {};
  std::string problem = {};  // the first reason, bindings aside, why the kernel cannot take the arguments

  /// The range whose image holds that of `id`, which is `id` itself unless it is Inline.
  RangeId rootOf(RangeId id) const {
    while (ranges[id].kind == Range::Kind::Inline) id = ranges[id].parent;
    return id;
  }
  /// Of one of the range's elements.
  const std::byte* hostOf(const Range& range, std::size_t index) const {
    return range.isBatch ? batches->hostOf(range.parentOffset + index)
                         : range.host + index * range.element->hostSize;
  }
  /// The first value that led to it.
  Place originOf(RangeId id, std::size_t index = 0) const {
    const Range& range = ranges[id];
    if (!range.isBatch) return {range.parent, range.parentOffset};
    return {range.parent,
            batches->positionOf(range.parentOffset + index) * ranges[range.parent].element->hostSize};
  }
  /// Whether the kernel's writes to the range are copied back.
  bool comesBack(RangeId id) const { return ranges[id].own && ranges[rootOf(id)].written; }
};

/// Stops at the first mismatch. `arguments` includes the globals. A Resident is not walked: it contributes
/// its entry of `residents`, if there is one.
Snapshot takeSnapshot(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                      std::span<const detail::HostArgument> arguments, ResidentParts residents = {});

/// The opposite: only the Residents are walked. A pointer that the kernel does not follow is followed all the
/// same if it leads to one of the `wanted` objects.
Snapshot takeSnapshotOfResidents(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                                 std::span<const detail::HostArgument> arguments,
                                 const std::set<const void*>& wanted);

/// Without Residents, and with a range for each object of even a long list.
Snapshot takeSnapshotOfEach(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                            std::span<const detail::HostArgument> arguments);

/// Walks every argument, goes on after a mismatch, and fills Snapshot::checks.
Snapshot takeChecks(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                    std::span<const detail::HostArgument> arguments);

}  // namespace inlay::runtime
