// The agents as arrays for each class.
#include <memory>

#include "agents/flat.hpp"

namespace bench::agents {
namespace {

template <class Update>
void forEach(Columns& own, const Update& update) {
  float* const x = own.x.data();
  float* const a = own.a.data();
  const float* const b = own.b.data();
#pragma omp for simd nowait
  for (std::size_t i = 0; i < own.x.size(); ++i) update(x[i], a[i], b[i]);
}

Contender make(Device /*device*/) {
  const auto columns = std::make_shared<std::array<Columns, kKinds>>(columnsOf(seeds()));
  const auto run = [=] {
#pragma omp parallel
    {
      forEach((*columns)[0], [](float& x, float& a, const float&) { walk(x, a, kStep); });
      forEach((*columns)[1], [](float& x, float& a, const float& b) { swing(x, a, b, kStep); });
      forEach((*columns)[2], [](float& x, float& a, const float& b) { graze(x, a, b, kStep); });
      forEach((*columns)[3], [](float& x, float& a, const float&) { doze(x, a, kStep); });
      forEach((*columns)[4], [](float& x, float& a, const float&) { fall(x, a, kStep); });
    }
  };
  return {run, [=, kept = std::make_shared<std::vector<float>>()] {
            const std::span<const float> positions = positionsOf(*columns);
            kept->assign(positions.begin(), positions.end());
            return std::span<const float>(*kept);
          }};
}

const bool kAdded = addContender("agents", "openmp", make);

}  // namespace
}  // namespace bench::agents
