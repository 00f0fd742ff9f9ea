#include "type_name.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "system.hpp"

namespace inlay::runtime {

std::string typeName(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return without(demangled ? demangled.get() : type.name(), "(anonymous namespace)::");
}

}  // namespace inlay::runtime
