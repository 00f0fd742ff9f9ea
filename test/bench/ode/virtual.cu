// The stepper with CUDA's own virtual calls.
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"
#include "ode/flat.hpp"

namespace bench::ode {
namespace {

struct State {
  float x, v;
};

struct Force {
  __device__ virtual float on(State state) const = 0;
};

struct Spring : Force {
  __device__ explicit Spring(float stiffness) : stiffness(stiffness) {}
  __device__ float on(State state) const override { return -stiffness * state.x; }
  float stiffness;
};

struct Drag : Force {
  __device__ explicit Drag(float friction) : friction(friction) {}
  __device__ float on(State state) const override { return -friction * state.v; }
  float friction;
};

struct Sum : Force {
  __device__ Sum(const Force* left, const Force* right) : left(left), right(right) {}
  __device__ float on(State state) const override { return left->on(state) + right->on(state); }
  const Force *left, *right;
};

struct Stepper {
  __device__ virtual State step(const Force& force, State state, float dt) const = 0;
};

struct Midpoint : Stepper {
  __device__ State step(const Force& force, State state, float dt) const override {
    const State middle = {state.x + 0.5f * dt * state.v, state.v + 0.5f * dt * force.on(state)};
    return {state.x + dt * middle.v, state.v + dt * force.on(middle)};
  }
};

__global__ void buildStepper(const Stepper** stepper) { *stepper = new Midpoint; }

__global__ void buildForce(const Force** force, Settings s) {
  *force = new Sum(new Spring(s.stiffness), new Drag(s.friction));
}

__global__ void integrate(const Stepper* stepper, const Force* force, float dt, int steps,
                          const float* __restrict__ start, float* __restrict__ end, size_t count) {
  GRID_STRIDE(i, count) {
    State state = {start[i], 0};
    for (int step = 0; step < steps; ++step) state = stepper->step(*force, state, dt);
    end[i] = state.x;
  }
}

Contender make(GridSize size) {
  const Settings s;
  const Stepper* stepper = buildOnGpu(buildStepper);
  const Force* force = buildOnGpu(buildForce, s);
  const unsigned blocks = blocksFor(size, integrate, kGpuCount);
  return mapNoiseOnGpu(kGpuCount, [=](const float* start, float* end) {
    integrate<<<blocks, kThreads>>>(stepper, force, s.dt, s.steps, start, end, kGpuCount);
  });
}

[[maybe_unused]] const bool kAdded = addWithBothGrids("ode", "virtual", make);

}  // namespace
}  // namespace bench::ode
