#include "type_name.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "system.hpp"

namespace inlay::runtime {

std::string typeName(const char* mangled) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return without(demangled ? demangled.get() : mangled, "(anonymous namespace)::");
}

}  // namespace inlay::runtime
