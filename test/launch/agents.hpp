// Objects that change, for the tests of writes and of Residents.
#pragma once

#include <memory>
#include <tuple>
#include <vector>

struct Agent {
  virtual ~Agent() = default;
  virtual void update(int by) = 0;
  [[nodiscard]] virtual int secret() const { return 0; }
  int x = 0;
  int seen = 0;
  const Agent* target = nullptr;
};

struct Walker : Agent {
  void update(int by) override { x += speed * by; }
  short speed = 2;
};

struct Tagged {
  virtual ~Tagged() = default;
  long tag = 7;
};

/// Its Agent is not at its start.
struct Sleeper : Tagged, Agent {
  void update(int by) override {
    if (++naps > 1) x -= by;
    rest += 0.5;
  }
  [[nodiscard]] int secret() const override { return naps + static_cast<int>(2 * rest); }
  char naps = 0;
  double rest = 0;
};

using Agents = std::vector<std::unique_ptr<Agent>>;

struct World {
  explicit World(int count) {
    for (int i = 0; i < count; ++i) {
      agents.emplace_back(i * i % 7 < 2 ? static_cast<Agent*>(new Walker) : new Sleeper)->x = i * 37 % 101;
    }
  }

  /// With positions in the place of pointers.
  [[nodiscard]] auto state() const {
    std::vector<std::tuple<int, int, int, long>> all = {{time, 0, 0, 0}};
    for (std::size_t i = 0; i < agents.size(); ++i) {
      long target = agents[i]->target == nullptr ? -1 : -2;
      for (std::size_t k = 0; k < 8; ++k) {
        if (agents[(i + k) % agents.size()].get() == agents[i]->target) target = static_cast<long>(k);
      }
      all.emplace_back(agents[i]->x, agents[i]->seen, agents[i]->secret(), target);
    }
    return all;
  }

  Agents agents;
  int time = 0;
};
