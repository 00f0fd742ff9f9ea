#include "marshal/selection.hpp"

#include <algorithm>
#include <utility>

#include "inlay/error.hpp"
#include "type_name.hpp"

namespace inlay::runtime {
namespace {

std::string spellFound(const Mismatch::Found& found) {
  if (found.null) return "null";
  return found.type != nullptr ? typeName(*found.type) : "not null";
}

std::string spellExpected(const glue::Layout& layout) {
  if (layout.form == glue::Form::Null) return "null";
  if (layout.bound == nullptr) return "an object";
  return layout.bound->type != nullptr ? typeName(*layout.bound->type) : typeName(layout.bound->name);
}

/// Matches count first, because the walk sees nothing below a mismatch.
auto nearness(const Snapshot& snapshot) {
  return std::pair(std::count(snapshot.matched.begin(), snapshot.matched.end(), true),
                   -std::ssize(snapshot.mismatches));
}

std::string describeMismatches(const glue::EntryPoint& entry, const Snapshot& nearest) {
  std::string text = "no kernel of '" + std::string(entry.name) + "' was made for these objects";
  if (*nearest.kernel->variant != '\0')
    text += "; the nearest is variant '" + std::string(nearest.kernel->variant) + "'";

  std::string bindings;
  for (const auto& [path, mismatch] : nearest.mismatches) {
    const std::string place = nearest.paths.spell(path);
    const std::string expected = spellExpected(*mismatch.expected);
    const bool someMatch = path < nearest.matched.size() && nearest.matched[path];
    if (someMatch || mismatch.found.size() > 1) {
      std::string kinds = someMatch ? expected : "";
      for (const Mismatch::Found& found : mismatch.found)
        kinds += (kinds.empty() ? "" : ", ") + spellFound(found);
      text +=
          "\n  " + place + " differs from element to element (" + kinds + "), so no single binding matches";
      continue;
    }
    const Mismatch::Found& found = mismatch.found.front();
    const std::string live = spellFound(found);
    text += "\n  " + place + " is " + live + ", but the kernel was made for " +
            (live == expected ? "another source's class of that name" : expected);
    if (found.null || found.type != nullptr) bindings += "\n  " + place + ": " + live;
  }
  if (!bindings.empty())
    text += "\nadd this to the configuration, or to one of its variants:\nbindings:" + bindings;
  return text;
}

}  // namespace

Snapshot selectKernel(const glue::EntryPoint& entry, std::span<const detail::HostArgument> arguments) {
  std::optional<Snapshot> nearest;
  for (const glue::Kernel& kernel : entry.kernels) {
    Snapshot snapshot = takeSnapshot(entry, kernel, arguments);
    if (snapshot.mismatches.empty()) {
      if (!snapshot.problem.empty()) throw Error(snapshot.problem);
      return snapshot;
    }
    if (!nearest || nearness(snapshot) > nearness(*nearest)) nearest = std::move(snapshot);
  }
  if (!nearest) throw Error("'" + std::string(entry.name) + "' has no kernel");
  throw Error(describeMismatches(entry, *nearest));
}

}  // namespace inlay::runtime
