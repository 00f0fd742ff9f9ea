// The agents' own classes, with virtual calls under OpenMP.
#include "agents/step.hpp"

namespace bench::agents {
namespace {

Contender make(Device /*device*/) {
  const auto all = std::make_shared<Agents>(makeAgents(kCount));
  const auto run = [=] {
#pragma omp parallel for
    for (const std::unique_ptr<Agent>& agent : *all) agent->update(kStep);
  };
  return {run, [=] {
            const std::span<float> out = staging(kCount);
            for (std::size_t i = 0; i < kCount; ++i) out[i] = (*all)[i]->x;
            return std::span<const float>(out);
          }};
}

const bool kAdded = addContender("agents", "ordinary", make);

}  // namespace
}  // namespace bench::agents
