// The agents as classes, on the host and with CUDA's virtual calls.
#pragma once

#include "agents/flat.hpp"

#ifdef __CUDACC__
#define AGENT_CODE __device__
#else
#define AGENT_CODE
#endif

// Each compiler has its own classes.
namespace bench::agents {  // NOLINT(modernize-concat-nested-namespaces): the inner one differs
#ifdef __CUDACC__
inline namespace on_gpu {
#else
inline namespace on_host {
#endif

struct Agent {
  AGENT_CODE explicit Agent(const Seed& seed) : x(seed.x) {}
  AGENT_CODE virtual ~Agent() {}  // NOLINT(modernize-use-equals-default): nvcc ignores a mark on that
  AGENT_CODE virtual void update(float dt) = 0;
  float x;
};

struct Walker : Agent {
  AGENT_CODE explicit Walker(const Seed& seed) : Agent(seed), speed(seed.a) {}
  AGENT_CODE void update(float dt) override { walk(x, speed, dt); }
  float speed;
};

struct Spring : Agent {
  AGENT_CODE explicit Spring(const Seed& seed) : Agent(seed), velocity(seed.a), stiffness(seed.b) {}
  AGENT_CODE void update(float dt) override { swing(x, velocity, stiffness, dt); }
  float velocity;
  float stiffness;
};

struct Grazer : Agent {
  AGENT_CODE explicit Grazer(const Seed& seed) : Agent(seed), energy(seed.a), appetite(seed.b) {}
  AGENT_CODE void update(float dt) override { graze(x, energy, appetite, dt); }
  float energy;
  float appetite;
};

struct Sleeper : Agent {
  AGENT_CODE explicit Sleeper(const Seed& seed) : Agent(seed), clock(seed.a) {}
  AGENT_CODE void update(float dt) override { doze(x, clock, dt); }
  float clock;
};

struct Faller : Agent {
  AGENT_CODE explicit Faller(const Seed& seed) : Agent(seed), velocity(seed.a) {}
  AGENT_CODE void update(float dt) override { fall(x, velocity, dt); }
  float velocity;
};

/// `place` is what follows `new` in parentheses, if anything.
template <class... Place>
AGENT_CODE Agent* makeAgent(const Seed& seed, Place... place) {
  const auto make = [&]<class Class>(Class* /*type*/) -> Agent* {
    if constexpr (sizeof...(Place) == 0) {
      return new Class(seed);
    } else {
      return new (place...) Class(seed);
    }
  };
  switch (seed.kind) {
    case Kind::Walker: return make(static_cast<Walker*>(nullptr));
    case Kind::Spring: return make(static_cast<Spring*>(nullptr));
    case Kind::Grazer: return make(static_cast<Grazer*>(nullptr));
    case Kind::Sleeper: return make(static_cast<Sleeper*>(nullptr));
    default: return make(static_cast<Faller*>(nullptr));
  }
}

}  // inline namespace
}  // namespace bench::agents
