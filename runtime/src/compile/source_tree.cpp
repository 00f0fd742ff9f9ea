#include "compile/source_tree.hpp"

#include <algorithm>

#include "inlay/error.hpp"

namespace inlay::runtime {

SourceTree::SourceTree(const glue::Module& module)
    : mainFile_(root_.path() / std::filesystem::path(module.name).filename()) {
  const auto inside = [&](const std::filesystem::path& relative) {
    if (relative.is_absolute() || std::count(relative.begin(), relative.end(), "..") != 0) {
      throw Error("the path '" + relative.string() + "' leads out of the headers of " + module.name);
    }
    return root_.path() / relative;
  };
  writeFile(mainFile_, module.text);
  for (const glue::Header& header : module.headers) writeFile(inside(header.path), header.text);
  for (const char* directory : module.includeDirectories)
    includeOptions_.push_back("-I" + inside(directory).string());
  includeOptions_.push_back("-I" + root_.path().string());
}

}  // namespace inlay::runtime
