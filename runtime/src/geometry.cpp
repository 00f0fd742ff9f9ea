#include "geometry.hpp"

#include <algorithm>
#include <string>

#include "inlay/error.hpp"

namespace inlay::runtime {
namespace {

// What every GPU gives a kernel. The CPU has the same limits, so that it refuses the same programs.
constexpr unsigned kMaxThreadsPerBlock = 1024;
constexpr unsigned kMaxSharedBytes = 48 * 1024;

std::string spell(const Dimensions& size) {
  std::string text = std::to_string(size.x);
  if (size.y != 1 || size.z != 1) text += " x " + std::to_string(size.y);
  if (size.z != 1) text += " x " + std::to_string(size.z);
  return text;
}

/// The product, or `limit` if that is less.
unsigned flatten(const Dimensions& size, long long limit, const char* unit) {
  long long product = 1;
  for (const long long factor : {size.x, size.y, size.z}) {
    if (factor < 1) {
      throw Error("the Grid has " + spell(size) + " " + unit + "; each dimension must be at least 1");
    }
    product = std::min(product * std::min(factor, limit), limit);
  }
  return static_cast<unsigned>(product);
}

Geometry flatten(const Grid& grid) {
  const unsigned threads = flatten(grid.threads, kMaxThreadsPerBlock + 1, "threads per block");
  if (threads > kMaxThreadsPerBlock) {
    throw Error("the Grid has " + spell(grid.threads) + " threads per block; the limit is " +
                std::to_string(kMaxThreadsPerBlock));
  }
  if (grid.sharedBytes > kMaxSharedBytes) {
    throw Error("the Grid has " + std::to_string(grid.sharedBytes) +
                " bytes of shared memory per block; the limit is " + std::to_string(kMaxSharedBytes));
  }
  return {.blocks = flatten(grid.blocks, Geometry::kMaxTotalThreads / threads, "blocks"),
          .threads = threads,
          .sharedBytes = static_cast<unsigned>(grid.sharedBytes)};
}

}  // namespace

std::optional<Geometry> geometryFor(const glue::Kernel& kernel, const Grid* grid) {
  if (grid == nullptr) return kernel.parallel ? std::nullopt : std::optional(Geometry{});
  const Geometry geometry = flatten(*grid);
  return kernel.parallel ? geometry : Geometry{.sharedBytes = geometry.sharedBytes};
}

}  // namespace inlay::runtime
