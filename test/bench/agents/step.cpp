// With BY_PARALLEL_FOR, the same loop in inlay's own words.
#include "agents/step.hpp"

#include <inlay/inlay.hpp>

namespace bench::agents {

INLAY_ENTRY_POINT void step(Agents& all, float dt) {
#ifdef BY_PARALLEL_FOR
  inlay::parallel_for(all.size(), [&](std::size_t i) { all[i]->update(dt); });
#else
#pragma omp parallel for
  for (std::size_t i = 0; i < all.size(); ++i) all[i]->update(dt);  // NOLINT(modernize-loop-convert)
#endif
}

}  // namespace bench::agents
