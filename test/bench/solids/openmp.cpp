// Ray marching as a hand-flattened OpenMP loop. All rays run the same program, so neighbours share a vector.
#include <algorithm>
#include <stdexcept>

#include "harness/host.hpp"
#include "solids/layout.hpp"

namespace bench::solids {
namespace {

constexpr int kLanes = 32;

void marchTogether(std::span<const Node> program, View view, int row, int first, float* depths) {
  float x[kLanes];
  float z[kLanes];
  for (int i = 0; i < kLanes; ++i) x[i] = view.pointAt(row, first + i, 0).x;
  const float y = view.pointAt(row, first, 0).y;
  std::ranges::fill(z, -kReach);

  float stack[kStackSize][kLanes] = {};
  for (int step = 0; step < kMarchSteps; ++step) {
    int top = -1;
    for (const Node node : program) {
      if (node.isLeaf()) {
        ++top;
        for (int i = 0; i < kLanes; ++i) stack[top][i] = toLeaf(node, {x[i], y, lesser(z[i], kReach)});
      } else {
        --top;
        for (int i = 0; i < kLanes; ++i) stack[top][i] = combine(node.kind, stack[top][i], stack[top + 1][i]);
      }
    }
    for (int i = 0; i < kLanes; ++i) z[i] += stack[0][i];
  }
  std::ranges::copy(z, &depths[row * view.size + first]);
}

void march(std::span<const Node> program, View view, float* depths) {
#pragma omp parallel for firstprivate(program, view)
  for (int row = 0; row < view.size; ++row) {
    for (int first = 0; first < view.size; first += kLanes) marchTogether(program, view, row, first, depths);
  }
}

Contender make(Device device) {
  const View view = viewFor(device);
  if (view.size % kLanes != 0) throw std::logic_error("a row must be a whole number of vectors");
  return onHost(view.pixels(),
                [=](std::span<float> depths) { march(layout().program, view, depths.data()); });
}

const bool kAdded = addContender("solids", "openmp", make);

}  // namespace
}  // namespace bench::solids
