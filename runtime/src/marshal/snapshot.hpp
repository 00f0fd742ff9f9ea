// One walk over the live arguments, as one kernel's layouts describe them. No device is involved yet.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>

#include "inlay/arguments.hpp"
#include "inlay/glue.hpp"
#include "scratch.hpp"

namespace inlay::runtime {

struct ResidentUpload;

/// By the position of the argument. Empty if none is a Resident.
using ResidentUploads = Scratch<std::shared_ptr<const ResidentUpload>>;

using RangeId = std::uint32_t;  // an index into Snapshot::ranges

/// A value that the walk met. Its name is worked out only for a message.
struct Place {
  RangeId range;
  std::size_t offset;  // from the range's host address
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
  bool gathered : 1 = false;  // `host` is a container, whose elements are Inline ranges

  Place origin() const { return {parent, parentOffset}; }
  bool hasImage() const { return image != kNoImage; }
  bool isPlain() const { return kind == Kind::Plain || kind == Kind::Buffer; }
  std::size_t deviceSize() const { return count * element->deviceSize; }
  /// Objects with no state on the device still have addresses of their own.
  std::size_t deviceStride() const { return std::max<std::size_t>(element->deviceSize, 1); }
  std::uintptr_t begin() const { return reinterpret_cast<std::uintptr_t>(host); }
  /// A plain range whose contents the kernel ignores covers no host memory.
  std::uintptr_t end() const {
    return begin() + (isPlain() ? deviceSize() : gathered ? 1 : count * element->hostSize);
  }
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
  ResidentUploads residents = {};

  Scratch<std::byte> bytes = {};         // the images of parameters and of converted ranges
  Scratch<std::size_t> parameters = {};  // offsets in `bytes`
  Scratch<Range> ranges = {};            // each after its parent
  Scratch<RangeId> uploads = {};         // the plain and converted ranges, depth first
  /// The offsets in `bytes` of device addresses. Until the transfer, each holds its tag and a RangeId.
  Scratch<std::size_t> links = {};
  Scratch<Claim> claims = {};
  Scratch<RangeUse> uses = {};
  bool writes = false;
  bool leadsIntoResident = false;  // from another argument

  bool matches = true;
  Scratch<Check> checks = {};
  std::string problem = {};  // the first reason, bindings aside, why the kernel cannot take the arguments

  /// The range whose image holds that of `id`, which is `id` itself unless it is Inline.
  RangeId rootOf(RangeId id) const {
    while (ranges[id].kind == Range::Kind::Inline) id = ranges[id].parent;
    return id;
  }
  /// Whether the kernel's writes to the range are copied back.
  bool comesBack(RangeId id) const { return ranges[id].own && ranges[rootOf(id)].written; }
};

/// Stops at the first mismatch. `arguments` includes the globals. A Resident is not walked: it contributes
/// its entry of `residents`, if there is one.
Snapshot takeSnapshot(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                      std::span<const detail::HostArgument> arguments, ResidentUploads residents = {});

/// The same for one argument alone, which is walked even if it is a Resident.
Snapshot takeSnapshotOf(std::size_t position, const glue::EntryPoint& entry, const glue::Kernel& kernel,
                        std::span<const detail::HostArgument> arguments);

/// Walks every argument, goes on after a mismatch, and fills Snapshot::checks.
Snapshot takeChecks(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                    std::span<const detail::HostArgument> arguments);

}  // namespace inlay::runtime
