#include "emit/cuda/headers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

#include "analysis/inventory.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

namespace fs = std::filesystem;

bool isToolkits(const std::string& header) {
  static const llvm::Regex kNames(
      "^(cuda|cub/|thrust/|nv/|curand|cooperative_groups|cuComplex|mma\\.h|math_constants\\.h|vector_)");
  return kNames.match(header);
}

class Gatherer {
 public:
  explicit Gatherer(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void include(const Include& include, std::vector<std::string> searchPath) {
    if (!canBeIncluded(include.header))
      return diagnostics_.error(include.location, "no #include can name " + stringLiteral(include.header),
                                "rename the header");
    const fs::path home = fs::absolute(include.location.file->path).parent_path();
    searchPath.insert(searchPath.begin(), home);
    const fs::path found = find(include.header, searchPath);
    if (found.empty() && !isToolkits(include.header)) {
      return diagnostics_.error(include.location, "cannot find the header " + quote(include.header),
                                "it is looked for beside this file and on the include path");
    }
    const auto [entry, isNew] = spelled_.try_emplace(include.header, found);
    if (isNew) headers_.includes.push_back(include.header);
    if (entry->second != found)
      diagnostics_.error(include.location, "two different headers are both named " + quote(include.header),
                         "rename one");
    searchPath.erase(searchPath.begin());
    if (!found.empty()) read(found, searchPath, include.location);
  }

  Headers finish() {
    if (headers_.files.empty()) return headers_;
    fs::path root = fs::path(headers_.files[0].path).parent_path();
    const auto rise = [&](const fs::path& path) {
      while (*path.lexically_relative(root).begin() == "..") root = root.parent_path();
    };
    for (const Headers::File& file : headers_.files) rise(file.path);
    for (const fs::path& directory : directories_) rise(directory);
    for (Headers::File& file : headers_.files)
      file.relativePath = fs::path(file.path).lexically_relative(root);
    for (const fs::path& directory : directories_)
      headers_.directories.push_back(directory.lexically_relative(root));
    return headers_;
  }

 private:
  fs::path find(const std::string& header, const std::vector<std::string>& searchPath) {
    for (const std::string& directory : searchPath) {
      const fs::path candidate = (fs::path(directory) / header).lexically_normal();
      // The toolkit's own headers belong to the machine that runs the program.
      if (!fs::is_regular_file(candidate) || fs::exists(fs::path(directory) / "cuda_runtime.h") ||
          fs::exists(fs::path(directory) / "cuda/std"))
        continue;
      const fs::path normal = (fs::path(directory) / "").lexically_normal().parent_path();
      if (std::ranges::find(directories_, normal) == directories_.end()) directories_.push_back(normal);
      return candidate;
    }
    return {};
  }

  // Every #include is followed, whatever #if it is under: which hold depends on the device.
  void read(const fs::path& path, const std::vector<std::string>& searchPath, Location location) {
    if (std::ranges::find(headers_.files, path.string(), &Headers::File::path) != headers_.files.end())
      return;
    const auto buffer = llvm::MemoryBuffer::getFile(path.string());
    if (!buffer)
      return diagnostics_.error(location,
                                "cannot read " + quote(path.string()) + ": " + buffer.getError().message());
    llvm::StringRef text = (*buffer)->getBuffer();
    text.consume_front("\xEF\xBB\xBF");
    headers_.files.push_back({path, "", text.str()});
    static const llvm::Regex kInclude("^[ \t]*#[ \t]*include[ \t]*([\"<])([^\">]+)[\">]");
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      for (std::string& word : identifiersIn(line.split("//").first))
        headers_.identifiers.insert(std::move(word));
      llvm::SmallVector<llvm::StringRef> match;
      if (!kInclude.match(line, &match)) continue;
      const fs::path beside = (path.parent_path() / match[2].str()).lexically_normal();
      const fs::path found =
          match[1] == "\"" && fs::is_regular_file(beside) ? beside : find(match[2].str(), searchPath);
      if (!found.empty()) read(found, searchPath, location);
    }
  }

  Diagnostics& diagnostics_;
  Headers headers_;
  std::map<std::string, fs::path> spelled_;
  std::vector<fs::path> directories_;
};

}  // namespace

Headers gatherHeaders(const CallGraph& graph, const HostNames& hostNames, Diagnostics& diagnostics) {
  Gatherer gatherer(diagnostics);
  const auto add = [&](const std::vector<Include>& includes) {
    for (const Include& include : includes)
      gatherer.include(include, hostNames.includeDirectories(include.source));
  };
  for (const Record* record : takeInventory(graph).records) add(record->includes);
  for (const Function* function : graph.functions()) {
    add(function->includes);
    if (function->origin->parent != nullptr) add(function->origin->parent->includes);
  }
  graph.forEachExpr([&](const Expr* expr) {
    if (expr->is(ExprKind::Intrinsic)) add(expr->function->includes);
  });
  return gatherer.finish();
}

}  // namespace inlay
