#include "launch/launch_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <mutex>
#include <ranges>
#include <vector>

#include "fork.hpp"
#include "inlay/runtime.hpp"

namespace inlay::runtime {
namespace {

// Two for each launch that a GPU's queue can hold.
constexpr std::size_t kMostBlocks = 2048;

struct Block {
  Space space;
  std::byte* address;
  std::size_t size;
};

class IdleBlocks {
 public:
  IdleBlocks() { blocks_.reserve(kMostBlocks + 1); }

  /// A large block is not spent on a small need.
  std::optional<Block> take(Space space, std::size_t size) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(std::views::reverse(blocks_), [&](const Block& block) {
      return block.space == space && block.size >= size && block.size / 2 < size;
    });
    if (found == blocks_.rend()) return std::nullopt;
    return remove(std::prev(found.base()));
  }

  void keep(const Block& block) noexcept {
    const std::size_t mostBytes = device().bytesToKeep();
    if (block.size > mostBytes) return device().release(block.space, block.address);
    const std::scoped_lock lock(mutex_);
    blocks_.push_back(block);
    bytes_ += block.size;
    while (bytes_ > mostBytes || blocks_.size() > kMostBlocks) releaseOldest();
  }

  void clear() noexcept {
    const std::scoped_lock lock(mutex_);
    while (!blocks_.empty()) releaseOldest();
  }

 private:
  Block remove(std::vector<Block>::iterator position) {
    const Block block = *position;
    blocks_.erase(position);
    bytes_ -= block.size;
    return block;
  }

  void releaseOldest() {
    const Block block = remove(blocks_.begin());
    device().release(block.space, block.address);
  }

  std::mutex mutex_;
  std::vector<Block> blocks_;  // in the order in which they came back
  std::size_t bytes_ = 0;
};

IdleBlocks& idleBlocks() {
  // Never destroyed: static destructors may still launch.
  static auto* const instance = new IdleBlocks;
  return *instance;
}

/// Up by at most a sixteenth, so that an argument that keeps growing does not allocate each time.
std::size_t roundedSize(std::size_t size) {
  const std::size_t step = std::max(std::bit_floor(size) / 16, Device::kAlignment);
  return (size + step - 1) & -step;
}

}  // namespace

std::byte* allocate(Space space, std::size_t size) {
  try {
    return device().allocate(space, size);
  } catch (const OutOfMemory&) {
    idleBlocks().clear();
    return device().allocate(space, size);
  }
}

LaunchMemory::LaunchMemory(Space space, std::size_t size, std::size_t alignment) : space_(space) {
  if (size == 0) return;
  if (alignment > Device::kAlignment) size += alignment;
  size_ = roundedSize(size);
  if (const std::optional<Block> block = idleBlocks().take(space, size_)) {
    allocation_ = block->address;
    size_ = block->size;
  } else {
    if (size_ > device().bytesToKeep()) size_ = size;  // it will not be used again, and may only just fit
    allocation_ = allocate(space, size_);
  }
  address_ = allocation_ + (-reinterpret_cast<std::uintptr_t>(allocation_) & (alignment - 1));
}

LaunchMemory::~LaunchMemory() {
  if (allocation_ != nullptr) idleBlocks().keep({space_, allocation_, size_});
}

}  // namespace inlay::runtime

void inlay::releaseKeptMemory() {
  const runtime::DelayFork delay;
  runtime::idleBlocks().clear();
}
