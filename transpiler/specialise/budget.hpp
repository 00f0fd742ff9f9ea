// Decides which objects recursion may turn into code, so that no graph makes too much of it.
#pragma once

#include "specialise/graph_reader.hpp"

namespace inlay {

class Budget {
 public:
  static constexpr std::size_t kMostObjects = 2048;
  /// For a graph through which each iteration takes its own way, as through a hierarchy of bounding boxes.
  /// As code that misses the instruction cache, and keeps a warp's threads apart, which a loop over data does
  /// not.
  static constexpr std::size_t kMostBranchingObjects = 256;

  Budget(const LiveGraph& graph, const GraphReader& reader, std::size_t mostObjects)
      : graph_(graph), reader_(reader), mostObjects_(mostObjects), verdicts_(graph.blocks.size()) {}

  /// Whether a recursive function may be copied for this block. It may if there is room for all that the
  /// block leads to, or if the block is one of a few on the way to a single part that is too large.
  bool admits(std::uint32_t block);

  /// Counts the nodes that have been looked at.
  void spend() { ++nodes_; }
  void exhaust() { nodes_ = std::max(nodes_, kMostNodes); }
  /// Counts an object that calls its parts only under a test.
  void noteBranching() {
    ++branching_;
    if (needsSmallerBudget()) nodes_ = 2 * kMostNodes;
  }
  [[nodiscard]] bool needsSmallerBudget() const {
    return branching_ > kMostBranchingObjects / 2 && mostObjects_ > kMostBranchingObjects;
  }
  /// No further object or iteration gets code of its own.
  [[nodiscard]] bool isSpent() const { return nodes_ >= kMostNodes; }
  /// Nor does a narrowed set.
  [[nodiscard]] bool isOverdrawn() const { return nodes_ >= 2 * kMostNodes; }

 private:
  static constexpr std::size_t kMostNodes = 200000;
  static constexpr std::size_t kMostWrappers = 16;

  enum class Verdict : std::uint8_t { Open, Admitted, Refused };
  struct Reach {
    std::set<std::uint32_t> blocks;
    std::size_t objects = 0;
  };

  /// What the block leads to that is not admitted yet. Nothing if there is no room for that.
  [[nodiscard]] std::optional<Reach> reachOf(std::uint32_t start) const;
  [[nodiscard]] bool hasOneLargePart(std::uint32_t block) const;

  const LiveGraph& graph_;
  const GraphReader& reader_;
  std::size_t mostObjects_;
  std::vector<Verdict> verdicts_;
  std::size_t branching_ = 0;
  std::size_t nodes_ = 0;
  std::size_t objects_ = 0;
  std::size_t wrappers_ = 0;
};

}  // namespace inlay
