// The CUDA driver, loaded by hand so that the programs start without one.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace bench::launch {

template <class... Parameters>
class DriverCall {
 public:
  explicit DriverCall(const char* name) : name_(name) {
    void* driver = dlopen("libcuda.so.1", RTLD_NOW);
    void* symbol = driver != nullptr ? dlsym(driver, name) : nullptr;
    if (symbol == nullptr) throw std::runtime_error(dlerror());
    function_ = reinterpret_cast<int (*)(Parameters...)>(symbol);
  }

  void operator()(Parameters... arguments) const {
    const int status = function_(arguments...);
    if (status != 0) throw std::runtime_error(std::string(name_) + ": CUDA error " + std::to_string(status));
  }

 private:
  const char* name_;
  int (*function_)(Parameters...);
};

}  // namespace bench::launch
