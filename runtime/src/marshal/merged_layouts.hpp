// Layouts that serve several kernels at once, so that those can share one upload.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "inlay/glue.hpp"

namespace inlay::runtime {

/// The kernels of a module agree on where each member of a class lies. They differ in the members that they
/// use, and in what they do with those.
class MergedLayouts {
 public:
  /// A copy of an argument's layout, which leads to objects with all that any added layout uses of them.
  const glue::Layout* add(const glue::Layout& argument, const glue::Module& module);

  /// Whether some of these have not become one layout.
  bool keepsApart(glue::Forms forms) const;
  /// Whether one kernel assigns a pointer that another follows.
  bool sharesAssignedPointers() const;
  /// Whether where such a pointer leads may decide if iterations conflict. Otherwise it does not, as long as
  /// each kernel has reached all objects from the start.
  bool mayComeToConflict() const;

 private:
  struct Source {
    const glue::Layout* layout;
    std::size_t kernel;
    auto operator<=>(const Source&) const = default;
  };
  struct Node : glue::Layout {
    std::vector<glue::Member> ownMembers = {};
    std::vector<glue::Case> ownCases = {};
    std::set<Source> sources = {};

    bool isShared() const;
  };

  Node& startFrom(const glue::Layout& layout);
  Node& targetFor(unsigned shape, const glue::Layout& element);
  void absorb(Node& node, const glue::Layout& layout);
  void absorbMembers(Node& node, const glue::Layout& record);
  void absorbCases(Node& node, const glue::Layout& set);
  bool isFragile(const Node& pointer, const Source& source) const;

  std::deque<Node> nodes_;
  std::map<std::tuple<const void*, unsigned, const void*, std::size_t, std::size_t>, Node*> targets_;
  const glue::Module* module_ = nullptr;
  std::size_t kernel_ = 0;
};

}  // namespace inlay::runtime
