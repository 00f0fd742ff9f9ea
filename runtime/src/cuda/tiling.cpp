#include "cuda/tiling.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace inlay::runtime::cuda {
namespace {

constexpr unsigned kRowThreads = 32;  // so that a warp's accesses lie together
constexpr unsigned kMostBlocksDown = 65535;

/// A negative count reads as a large one, whose threads end at once.
unsigned valueOf(const glue::CountedLoop::Count& count, const void* const* parameters) {
  std::size_t value = count.constant;
  if (count.size != 0)
    std::memcpy(&value, static_cast<const std::byte*>(parameters[count.parameter]) + count.offset,
                count.size);
  return static_cast<unsigned>(std::clamp<std::size_t>(value / count.perThread, 1, kMaxLoopThreads));
}

}  // namespace

// Neighbours often cost alike and distant ones do not, so the GPU gets small blocks to deal out.
Geometry inWaves(const Geometry& resident, unsigned waves) {
  const unsigned threads = std::min(resident.threads.x, 256U);
  return {.blocks = {waves * resident.blocks.x * (resident.threads.x / threads)}, .threads = {threads}};
}

// Memory is fastest if the blocks sweep through it once, in order.
Geometry suit(const Geometry& resident, const glue::CountedLoop& loop, const void* const* parameters) {
  constexpr unsigned kTiledWaves = 8;
  constexpr unsigned kMostBlocks = 1U << 18;
  Geometry grid = inWaves(resident, kTiledWaves);
  if (!loop.isTiled)
    grid.blocks.x = std::min((valueOf(loop.columns, parameters) - 1) / grid.threads.x + 1, kMostBlocks);
  return grid;
}

Geometry tile(const Geometry& flat, const glue::CountedLoop& loop, const void* const* parameters) {
  const unsigned rows = valueOf(loop.rows, parameters);
  const unsigned columns = valueOf(loop.columns, parameters);
  const unsigned threads = flat.threads.x;
  const unsigned width =
      std::min({std::max(kRowThreads, threads / std::bit_ceil(rows)), std::bit_ceil(columns), threads});
  const unsigned height = threads / width;
  const unsigned across = std::min((columns + width - 1) / width, flat.blocks.x);
  const unsigned down = std::min({(rows + height - 1) / height, flat.blocks.x / across, kMostBlocksDown});
  return {.blocks = {across, down}, .threads = {width, height}, .sharedBytes = flat.sharedBytes};
}

}  // namespace inlay::runtime::cuda
