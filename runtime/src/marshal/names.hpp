// How messages speak of live values and of what a kernel was made for.
#pragma once

#include <string>

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

inline constexpr const char* kEveryCandidate = "\"*\"";

struct LiveName {
  std::string shown;
  std::string setting;        // what the configuration would say, or empty if nothing can be said
  const char* obstacle = "";  // why nothing can, to end a sentence with
  bool operator==(const LiveName&) const = default;
};

LiveName nameLive(const Check& check);

/// The class, constant or null that a layout accepts, or its cases with commas between them.
std::string nameExpected(const glue::Layout& layout);

}  // namespace inlay::runtime
