// The stepper as a user of inlay would write it.
#include <inlay/runtime.hpp>

#include <memory>
#include <span>
#include <utility>

#include "harness/buffers.hpp"
#include "ode/flat.hpp"

namespace bench::ode {

struct State {
  float x, v;
};

struct Force {
  virtual ~Force() = default;
  virtual float on(State state) const = 0;
};

struct Spring : Force {
  explicit Spring(float stiffness) : stiffness(stiffness) {}
  float on(State state) const override { return -stiffness * state.x; }
  float stiffness;
};

struct Drag : Force {
  explicit Drag(float friction) : friction(friction) {}
  float on(State state) const override { return -friction * state.v; }
  float friction;
};

struct Sum : Force {
  Sum(std::shared_ptr<Force> left, std::shared_ptr<Force> right)
      : left(std::move(left)), right(std::move(right)) {}
  float on(State state) const override { return left->on(state) + right->on(state); }
  std::shared_ptr<Force> left, right;
};

struct Stepper {
  virtual ~Stepper() = default;
  virtual State step(const Force& force, State state, float dt) const = 0;
};

struct Midpoint : Stepper {
  State step(const Force& force, State state, float dt) const override {
    const State middle = {state.x + 0.5f * dt * state.v, state.v + 0.5f * dt * force.on(state)};
    return {state.x + dt * middle.v, state.v + dt * force.on(middle)};
  }
};

INLAY_ENTRY_POINT void integrate(const Stepper& stepper, const Force& force, float dt, int steps,
                                 std::span<const float> start, std::span<float> end) {
  inlay::parallel_for(end.size(), [&](std::size_t i) {
    State state = {start[i], 0};
    for (int step = 0; step < steps; ++step) state = stepper.step(force, state, dt);
    end[i] = state.x;
  });
}

namespace {

Contender make(Device device) {
  const Settings s;
  const Sum force(std::make_shared<Spring>(s.stiffness), std::make_shared<Drag>(s.friction));
  return mapNoise(device, device == Device::Gpu ? kGpuCount : kCpuCount, [=](const auto& start, auto& end) {
    inlay::launch<integrate>(Midpoint(), force, s.dt, s.steps, start, end);
  });
}

const bool kAdded = addWorkload("ode", {.absolute = 1e-4f}) && addContender("ode", "inlay", make);

}  // namespace
}  // namespace bench::ode
