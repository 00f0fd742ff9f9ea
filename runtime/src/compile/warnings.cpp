#include "compile/warnings.hpp"

#include <cstdio>

namespace inlay::runtime {

std::string afterWarnings(const glue::Module& module, const std::string& entry) {
  const std::size_t end = entry.find('\0');
  if (end != 0)
    std::fprintf(stderr, "inlay: warning: the compiler says of %s:\n%s", module.name, entry.c_str());
  return entry.substr(end + 1);
}

}  // namespace inlay::runtime
