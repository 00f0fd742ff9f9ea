#include <string>

#include "inlay/error.hpp"
#include "inlay/glue.hpp"

namespace inlay::glue {

void throwDeviceOnly(const char* name) {
  throw Error("the intrinsic '" + std::string(name) + "' has no C++ body and exists only on the device");
}

void throwChangedGlobal(const char* name) {
  throw Error("the global '" + std::string(name) +
              "' was folded into the kernel as a constant because no source writes it, but it has changed; "
              "add the file that writes it to the sources");
}

}  // namespace inlay::glue
