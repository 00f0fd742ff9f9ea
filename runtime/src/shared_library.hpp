#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace inlay::runtime {

/// Owns a dlopen handle. Failures are Errors.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name);

  template <class FunctionPointer>
  FunctionPointer function(const char* name) const {
    return reinterpret_cast<FunctionPointer>(symbol(name));
  }

  /// The file that the loader found.
  std::filesystem::path path() const;

 private:
  void* symbol(const char* name) const;

  std::unique_ptr<void, int (*)(void*)> handle_;
};

/// The file of the library `name`. It is loaded only if there is no other way to tell, or to say why not.
std::filesystem::path findLibrary(const std::string& name);

/// If `address` lies in a shared library, keeps that library loaded for the rest of the process.
void keepLoaded(const void* address);

}  // namespace inlay::runtime
