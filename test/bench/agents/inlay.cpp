// The agents as a Resident.
#include <inlay/runtime.hpp>

#include "agents/step.hpp"

namespace bench::agents {
namespace {

struct Simulation {
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation() { resident.discard(); }

  Agents all = makeAgents(kCount);
  inlay::Resident<Agents> resident{all};
};

Contender make(Device /*device*/) {
  const auto simulation = std::make_shared<Simulation>();
  return {[=] { inlay::launch<step>(simulation->resident, kStep); },
          [=] {
            simulation->resident.download();
            const std::span<float> out = staging(kCount);
            for (std::size_t i = 0; i < kCount; ++i) out[i] = simulation->all[i]->x;
            return std::span<const float>(out);
          }};
}

const bool kAdded = addWorkload("agents", {.absolute = 1e-5F}) && addContender("agents", "inlay", make);

}  // namespace
}  // namespace bench::agents
