#include "compile/precompiled.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <map>
#include <mutex>

#include "shared_library.hpp"

namespace inlay::runtime {
namespace {

struct Shelf {
  std::mutex mutex;
  std::map<std::uint64_t, std::vector<glue::Binary>> binaries;
};

Shelf& shelf() {
  // Never destroyed: static destructors may still launch.
  static auto* const instance = new Shelf;
  return *instance;
}

}  // namespace

std::uint64_t fingerprintOf(const glue::Module& module) {
  std::uint64_t hash = module.headers.size();
  const auto add = [&](std::string_view part) {
    hash = XXH3_64bits_withSeed(part.data(), part.size(), hash);
  };
  add(module.name);
  add(module.mayOverlap ? "overlaps" : "");
  add(module.wholeText);
  for (const glue::Header& header : module.headers) {
    add(header.path);
    add(header.text);
  }
  for (const char* directory : module.includeDirectories) add(directory);
  return hash;
}

std::vector<glue::Binary> binariesOf(const glue::Module& module) {
  const std::scoped_lock lock(shelf().mutex);
  if (shelf().binaries.empty()) return {};
  return shelf().binaries[fingerprintOf(module)];
}

}  // namespace inlay::runtime

void inlay::glue::registerBinary(std::uint64_t fingerprint, const Binary& binary) {
  runtime::keepLoaded(binary.code.data());
  const std::scoped_lock lock(runtime::shelf().mutex);
  runtime::shelf().binaries[fingerprint].push_back(binary);
}
