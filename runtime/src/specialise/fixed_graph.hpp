// The leading arguments of a specialised kernel: their copy for the device, and what the core reads.
#pragma once

#include <optional>

#include "inlay/buffer.hpp"
#include "marshal/footprint.hpp"
#include "marshal/transfer.hpp"
#include "specialise/live_graph.hpp"

namespace inlay::runtime {

/// Lasts only while the host's objects do.
class FixedGraph {
 public:
  FixedGraph(Snapshot snapshot, std::size_t leading);
  FixedGraph(const FixedGraph&) = delete;
  FixedGraph& operator=(const FixedGraph&) = delete;

  const LiveGraph& live() const { return live_; }
  /// What a launch would pass for each leading argument.
  std::vector<std::vector<std::byte>> images() const;
  Footprint footprint() const { return {snapshot_, placement_, memory_.address()}; }
  /// Fills the memory to which the addresses in `live` lead, and hands it over.
  detail::DeviceMemory upload();

 private:
  void fetchBuffers();
  void findLinks();
  void findGroups();

  Snapshot snapshot_;
  std::vector<std::vector<std::byte>> buffers_;
  Placement placement_;
  detail::DeviceMemory memory_;
  std::optional<Transfer> transfer_;
  std::vector<LiveLink> links_;
  LiveGraph live_;
};

}  // namespace inlay::runtime
