// One walk over the live arguments, as one kernel's layouts describe them. No device is involved yet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inlay/arguments.hpp"
#include "inlay/glue.hpp"
#include "marshal/paths.hpp"

namespace inlay::runtime {

/// The elements that a Pointer or Sequence leads to.
struct Range {
  enum class Kind : unsigned char {
    Plain,      // the same bytes on both sides
    Converted,  // has an image in Snapshot::bytes
    Buffer,     // already on the device; `host` is its address there
    Checked,    // the device needs nothing of it
  };

  Kind kind;
  const std::byte* host;
  std::size_t count;
  const glue::Layout* element;
  const void* owner;  // for the extents of elements that are pointers
  Path path;          // the first that led to it
  std::optional<Path> writtenAs = {};
  std::optional<Path> repeatedAs = {};
  std::size_t image = 0;  // offset in Snapshot::bytes

  std::uintptr_t begin() const { return reinterpret_cast<std::uintptr_t>(host); }
  std::size_t deviceSize() const { return count * element->deviceSize; }
  /// A plain range whose contents the kernel ignores covers no host memory.
  std::uintptr_t end() const {
    return begin() + (kind == Kind::Converted ? count * element->hostSize : deviceSize());
  }
};

/// Bytes of a live host object that were copied into Snapshot::bytes.
struct Leaf {
  static constexpr std::size_t kParameter = std::numeric_limits<std::size_t>::max();

  const std::byte* host;
  std::size_t size;
  std::size_t image;
  std::size_t range;  // whose image holds it, or kParameter
  Path path;
  bool withinRange;  // false if an Embedded led out of the range's host memory
};

/// A place in Snapshot::bytes that awaits the device address of a range.
struct Link {
  std::size_t image;
  std::size_t range;
};

/// What was found at a path in place of what the kernel was made for.
struct Mismatch {
  struct Found {
    bool null;
    const std::type_info* type;  // if polymorphic
    bool operator==(const Found&) const = default;
  };

  const glue::Layout* expected = nullptr;
  std::vector<Found> found;  // several, if the elements of a sequence differ
};

struct Snapshot {
  const glue::Kernel* kernel;
  Paths paths;

  std::vector<std::byte> bytes = {};         // the images of parameters and of converted ranges
  std::vector<std::size_t> parameters = {};  // offsets in `bytes`
  std::vector<Range> ranges = {};
  std::vector<Leaf> leaves = {};
  std::vector<Link> links = {};

  std::vector<bool> matched = {};  // by path: some value there is what the binding says
  std::map<Path, Mismatch> mismatches = {};
  std::string problem = {};  // the first reason, bindings aside, why the kernel cannot take the arguments
};

/// `arguments` includes the globals.
Snapshot takeSnapshot(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                      std::span<const detail::HostArgument> arguments);

}  // namespace inlay::runtime
