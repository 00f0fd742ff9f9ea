// The agents' loop, as inlay gets it.
#pragma once

#include <memory>

#include "agents/objects.hpp"

namespace bench::agents {

using Agents = std::vector<std::unique_ptr<Agent>>;

void step(Agents& all, float dt);

inline Agents makeAgents(std::size_t count) {
  Agents all;
  all.reserve(count);
  for (const Seed& seed : seeds(count)) all.emplace_back(makeAgent(seed));
  return all;
}

}  // namespace bench::agents
