#include "emit/glue/header_list.hpp"

#include <iomanip>
#include <sstream>

namespace inlay {

std::string headerListText(const Headers& headers, const Kernels& kernels, bool mapsLines) {
  std::ostringstream text;
  if (std::ranges::any_of(kernels, &Kernel::restricts)) text << "restricts\n";
  if (mapsLines) text << "line-directives\n";
  for (const std::string& directory : headers.directories)
    text << "directory " << std::quoted(directory) << '\n';
  for (const Headers::File& file : headers.files)
    text << "header " << std::quoted(file.relativePath) << ' ' << std::quoted(file.text) << '\n';
  return text.str();
}

}  // namespace inlay
