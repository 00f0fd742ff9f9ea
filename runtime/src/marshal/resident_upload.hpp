// A Resident's graph on the device, in one layout.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "inlay/buffer.hpp"
#include "marshal/footprint.hpp"

namespace inlay::runtime {

struct ResidentUpload {
  std::vector<std::byte> parameter;
  detail::DeviceMemory memory;
  Footprint footprint;

  mutable std::atomic<bool> isOutdated = false;  // the host's graph is known to have changed

  mutable std::mutex mutex;
  mutable std::vector<std::byte> mirror;  // of `memory`, once another argument has led into it
  /// Uploads that were found to share nothing with this one.
  mutable std::set<std::weak_ptr<const ResidentUpload>, std::owner_less<>> separate;
};

}  // namespace inlay::runtime
