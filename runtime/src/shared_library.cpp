#include "shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include "inlay/error.hpp"

namespace inlay::runtime {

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

void keepLoaded(const void* address) {
  Dl_info info;
  link_map* map = nullptr;
  if (dladdr1(address, &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP) == 0) return;
  // The program itself has no name. The handle is never closed, which is the point.
  if (*map->l_name != '\0') dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace inlay::runtime
