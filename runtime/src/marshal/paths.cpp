#include "marshal/paths.hpp"

#include <algorithm>

namespace inlay::runtime {

Path Paths::child(Path parent, std::string_view name) {
  if (name.empty()) return parent;
  for (Path known = nodes_[parent].firstChild; known != kRoot; known = nodes_[known].nextSibling) {
    if (nodes_[known].name == name) return known;
  }
  const auto added = static_cast<Path>(nodes_.size());
  nodes_.push_back({.name = name, .parent = parent, .nextSibling = nodes_[parent].firstChild});
  nodes_[parent].firstChild = added;
  return added;
}

std::string Paths::spell(Path path) const {
  std::vector<std::string_view> names;
  for (; path != kRoot; path = nodes_[path].parent) names.push_back(nodes_[path].name);
  std::ranges::reverse(names);

  // A path down a linked list can have millions of names.
  constexpr std::ptrdiff_t kShownAtEachEnd = 16;
  if (std::ssize(names) > 2 * kShownAtEachEnd + 1) {
    *names.erase(names.begin() + kShownAtEachEnd, names.end() - kShownAtEachEnd - 1) = "(...)";
  }

  std::string text(nodes_[kRoot].name);
  for (const std::string_view name : names) text.append(".").append(name);
  return text;
}

}  // namespace inlay::runtime
