#include "shared_library.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <vector>

#include "inlay/error.hpp"
#include "system.hpp"

namespace inlay::runtime {
namespace {

namespace fs = std::filesystem;
using Handle = std::unique_ptr<void, int (*)(void*)>;

/// The library that holds `address`, or null.
const link_map* libraryAt(const void* address) {
  Dl_info info;
  link_map* map = nullptr;
  return dladdr1(address, &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP) != 0 ? map : nullptr;
}

/// Where the loader looks on behalf of this library, its cache aside.
std::vector<fs::path> searchPath() {
  const link_map* self = libraryAt(reinterpret_cast<const void*>(&searchPath));
  const Handle handle(self != nullptr ? dlopen(self->l_name, RTLD_LAZY | RTLD_NOLOAD) : nullptr, dlclose);
  Dl_serinfo sizes;
  if (handle == nullptr || dlinfo(handle.get(), RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof(Dl_serinfo) + 1, sizes);
  if (dlinfo(handle.get(), RTLD_DI_SERINFO, room.data()) != 0) return {};
  std::vector<fs::path> directories;
  for (const Dl_serpath& entry : std::span(&room.front().dls_serpath[0], sizes.dls_cnt))
    directories.emplace_back(entry.dls_name);
  return directories;
}

/// In each format of the loader's cache, a path stands between two zero bytes. Empty if there is none.
fs::path cachedPath(const std::string& name) {
  constexpr const char* kCache = "/etc/ld.so.cache";
  if (access(kCache, R_OK) != 0) return {};
  const std::string cache = readFile(kCache);
  const std::size_t at = cache.find('/' + name + '\0');
  return at != std::string::npos ? &cache[cache.rfind('\0', at) + 1] : "";
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL), dlclose) {
  if (handle_ == nullptr) throw Error(dlerror());
}

void* SharedLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_.get(), name);
  if (address == nullptr) throw Error(path().string() + " has no function '" + name + "'");
  return address;
}

std::filesystem::path SharedLibrary::path() const {
  link_map* map = nullptr;
  if (dlinfo(handle_.get(), RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0) throw Error(dlerror());
  return map->l_name;
}

fs::path findLibrary(const std::string& name) {
  if (const Handle loaded(dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD), dlclose); loaded == nullptr) {
    std::error_code ignored;
    for (const fs::path& directory : searchPath()) {
      if (fs::is_regular_file(directory / name, ignored)) return fs::absolute(directory / name);
    }
    if (fs::path cached = cachedPath(name); fs::is_regular_file(cached, ignored)) return cached;
  }
  return SharedLibrary(name).path();
}

void keepLoaded(const void* address) {
  const link_map* map = libraryAt(address);
  if (map == nullptr) return;
  // The program itself has no name. The handle is never closed, which is the point.
  if (*map->l_name != '\0') dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace inlay::runtime
