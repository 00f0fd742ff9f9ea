// Names for the values that a launch reaches, such as compute.algorithm.fun_.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace inlay::runtime {

using Path = std::uint32_t;

/// A tree of names, so that a path costs no string until an error needs it. Equal paths get equal numbers.
class Paths {
 public:
  static constexpr Path kRoot = 0;

  explicit Paths(std::string_view root) : nodes_{{.name = root}} {}

  /// An empty name adds nothing.
  Path child(Path parent, std::string_view name);
  std::string spell(Path path) const;

 private:
  struct Node {
    std::string_view name;
    Path parent = kRoot;
    Path firstChild = kRoot;  // the root is nobody's child or sibling, so it stands for none
    Path nextSibling = kRoot;
  };
  std::vector<Node> nodes_;
};

}  // namespace inlay::runtime
