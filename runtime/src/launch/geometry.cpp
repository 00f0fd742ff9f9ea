#include "launch/geometry.hpp"

#include <algorithm>
#include <string>

#include "inlay/error.hpp"

namespace inlay::runtime {
namespace {

// What every GPU gives a kernel. The CPU has the same limits, so that it refuses the same programs.
constexpr long long kMaxThreadsPerBlock = 1024;
constexpr Dimensions kMaxThreads = {1024, 1024, 64};
constexpr Dimensions kMaxBlocks = {0x7FFFFFFF, 65535, 65535};
constexpr std::size_t kMaxSharedBytes = std::size_t{48} * 1024;

constexpr const char* kThreads = "threads per block";
constexpr const char* kBlocks = "blocks";

std::string quoted(const glue::Kernel& kernel) { return "'" + std::string(kernel.symbol) + "'"; }

[[noreturn]] void refuse(const Dimensions& size, const char* unit, const std::string& why) {
  std::string text = std::to_string(size.x);
  if (size.y != 1 || size.z != 1) text += " x " + std::to_string(size.y);
  if (size.z != 1) text += " x " + std::to_string(size.z);
  throw Error("the Grid has " + text + " " + unit + "; " + why);
}

/// The product, or `limit` if that is less.
unsigned flatten(const Dimensions& size, long long limit, const char* unit) {
  long long product = 1;
  for (const long long factor : {size.x, size.y, size.z}) {
    if (factor < 1) refuse(size, unit, "each dimension must be at least 1");
    product = std::min(product * std::min(factor, limit), limit);
  }
  return static_cast<unsigned>(product);
}

Extent within(const Dimensions& size, const Dimensions& limits, const char* unit) {
  const auto check = [&](long long value, long long limit, const std::string& axis) {
    if (value > limit) refuse(size, unit, "the limit in " + axis + " is " + std::to_string(limit));
    return static_cast<unsigned>(value);
  };
  return {check(size.x, limits.x, "x"), check(size.y, limits.y, "y"), check(size.z, limits.z, "z")};
}

unsigned threadsPerBlock(const glue::Kernel& kernel, const Grid& grid) {
  const unsigned threads = flatten(grid.threads, kMaxThreadsPerBlock + 1, kThreads);
  if (threads > kMaxThreadsPerBlock)
    refuse(grid.threads, kThreads, "the limit is " + std::to_string(kMaxThreadsPerBlock));
  if (kernel.maxThreads != 0 && threads > kernel.maxThreads) {
    refuse(grid.threads, kThreads,
           "the launch bounds of " + quoted(kernel) + " allow " + std::to_string(kernel.maxThreads));
  }
  return threads;
}

void checkSharedMemory(const glue::Kernel& kernel, std::size_t dynamic) {
  if (kernel.sharedBytes <= kMaxSharedBytes && dynamic <= kMaxSharedBytes - kernel.sharedBytes) return;
  const std::string own = quoted(kernel) + " declares " + std::to_string(kernel.sharedBytes);
  const std::string unit = " bytes of shared memory per block";
  std::string text = dynamic == 0 ? own + unit : "the Grid has " + std::to_string(dynamic) + unit;
  if (dynamic != 0 && kernel.sharedBytes != 0) text += ", and " + own + " more";
  throw Error(text + "; the limit is " + std::to_string(kMaxSharedBytes));
}

/// A kernel that sees its own indices cannot have its grid flattened or lowered to suit its loop.
void checkSuitsLoop(const glue::Kernel& kernel, const Grid& grid) {
  const auto why = [&] { return quoted(kernel) + " has a parallel_for, which needs "; };
  if (grid.blocks.y != 1 || grid.blocks.z != 1) refuse(grid.blocks, kBlocks, why() + "one dimension");
  if (grid.threads.y != 1 || grid.threads.z != 1) refuse(grid.threads, kThreads, why() + "one dimension");
  if (grid.blocks.x > kMaxLoopThreads / grid.threads.x)
    refuse(grid.blocks, kBlocks, why() + "at most " + std::to_string(kMaxLoopThreads) + " threads in all");
}

}  // namespace

std::optional<Geometry> geometryFor(const glue::Kernel& kernel, const Grid* grid) {
  const bool hasLoop = kernel.parallel || !kernel.loops.empty();
  checkSharedMemory(kernel, grid != nullptr ? grid->sharedBytes : 0);
  if (grid == nullptr) {
    if (kernel.perThread && kernel.needsGrid) {
      throw Error(quoted(kernel) +
                  " is run by every thread of a grid, as in CUDA, so its launch needs one; pass "
                  "inlay::Grid{blocks, threads} as the first argument");
    }
    return hasLoop && !kernel.perThread ? std::nullopt : std::optional(Geometry{});
  }

  const unsigned threads = threadsPerBlock(kernel, *grid);
  const unsigned blocks = flatten(grid->blocks, kMaxLoopThreads / threads, kBlocks);
  const auto sharedBytes = static_cast<unsigned>(grid->sharedBytes);
  if (!kernel.perThread)
    return hasLoop ? Geometry{{blocks}, {threads}, sharedBytes} : Geometry{{}, {}, sharedBytes};

  const Geometry exact{within(grid->blocks, kMaxBlocks, kBlocks),
                       within(grid->threads, kMaxThreads, kThreads), sharedBytes};
  if (hasLoop) checkSuitsLoop(kernel, *grid);
  return exact;
}

}  // namespace inlay::runtime
