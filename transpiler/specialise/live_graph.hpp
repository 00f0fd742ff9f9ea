// The leading arguments of a kernel as the device has them. The runtime fills this in, so it names no node.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace inlay {

/// A pointer that is not null. It leads to the start of a block.
struct LiveLink {
  std::size_t offset;
  std::uint32_t block;
  unsigned tag;
};

/// An argument, an object or an array.
struct LiveBlock {
  std::uint64_t address = 0;
  const std::byte* bytes = nullptr;  // null if its members lie in columns
  std::size_t count = 0;
  std::size_t stride = 1;
  /// Blocks that stay data are only told apart by this. Those of a group have one type.
  std::uint32_t group = 0;
  bool isPlain = false;
  std::span<const LiveLink> links = {};  // in the order of their offsets
};

struct LiveGraph {
  std::vector<LiveBlock> blocks;
  std::vector<std::optional<std::uint32_t>> arguments;  // the block of each, unless the kernel ignores it
  /// Such as scene.objects[3].material.
  std::function<std::string(std::uint32_t block, std::size_t element)> pathOf;
};

}  // namespace inlay
