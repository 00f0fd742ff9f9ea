// Ants that lay a scent and follow it. Nothing here knows of inlay.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

/// A square whose edges wrap round. It counts in integers, so that any order of the ants gives the same
/// ground.
class Ground {
 public:
  static constexpr int kSize = 512;
  static constexpr int kUnit = 256;  // of an ant's position, in a cell

  static int cellAt(int x, int y) { return (y / kUnit & (kSize - 1)) * kSize + (x / kUnit & (kSize - 1)); }
  [[nodiscard]] int scentAt(int x, int y) const { return scent[cellAt(x, y)]; }

  std::vector<int> scent = std::vector<int>(std::size_t{kSize} * kSize);
  std::vector<int> fresh = scent;  // laid in this step
};

class Ant {
 public:
  explicit Ant(std::uint32_t seed) : state_(seed) {
    x_ = static_cast<int>(random() % kWidth);
    y_ = static_cast<int>(random() % kWidth);
    heading_ = static_cast<int>(random() % kHeadings);
  }
  virtual ~Ant() = default;

  /// Returns the scent that it leaves where it gets to.
  virtual int update(const Ground& ground) = 0;
  [[nodiscard]] int cell() const { return Ground::cellAt(x_, y_); }

 protected:
  std::uint32_t random() {
    state_ = state_ * 1664525 + 1013904223;
    return state_ >> 8;
  }

  /// Which way the scent is stronger: -1, 0 or 1.
  [[nodiscard]] int sniff(const Ground& ground, int distance) const {
    const auto towards = [&](int turn) {
      return ground.scentAt(kWidth + x_ + distance * cosine(heading_ + turn),
                            kWidth + y_ + distance * sine(heading_ + turn));
    };
    const int left = towards(-1);
    const int right = towards(1);
    if (towards(0) >= left && towards(0) >= right) return 0;
    return left > right ? -1 : 1;
  }

  void advance(int turn) {
    heading_ = (heading_ + turn) & (kHeadings - 1);
    x_ = (x_ + cosine(heading_)) & (kWidth - 1);
    y_ = (y_ + sine(heading_)) & (kWidth - 1);
  }

 private:
  static constexpr int kWidth = Ground::kSize * Ground::kUnit;
  static constexpr int kHeadings = 16;
  static constexpr int kCosines[kHeadings] = {256,  237,  181,  98,  0, -98, -181, -237,
                                              -256, -237, -181, -98, 0, 98,  181,  237};

  static int cosine(int heading) { return kCosines[heading & (kHeadings - 1)]; }
  static int sine(int heading) { return cosine(heading - kHeadings / 4); }

  std::uint32_t state_;
  int x_;
  int y_;
  int heading_;
};

/// Follows the strongest trail.
class Worker : public Ant {
 public:
  using Ant::Ant;
  int update(const Ground& ground) override {
    advance(sniff(ground, 9));
    return 400;
  }
};

/// Wanders, and leaves a faint trail.
class Scout : public Ant {
 public:
  using Ant::Ant;
  int update(const Ground& /*ground*/) override {
    advance(static_cast<int>(random() % 3) - 1);
    return 100;
  }
};

/// Follows trails until it tires of them, and then leaves them for a while.
class Forager : public Ant {
 public:
  using Ant::Ant;
  int update(const Ground& ground) override {
    if (--patience_ < -20) patience_ = static_cast<int>(random() % 80);
    advance(patience_ > 0 ? sniff(ground, 20) : -sniff(ground, 5));
    return patience_ > 0 ? 300 : 0;
  }

 private:
  int patience_ = 40;
};

struct Colony {
  explicit Colony(std::uint32_t count) {
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t seed = i * 2654435761U;
      if (i % 10 == 0) {
        ants.push_back(std::make_unique<Scout>(seed));
      } else if (i % 3 == 0) {
        ants.push_back(std::make_unique<Forager>(seed));
      } else {
        ants.push_back(std::make_unique<Worker>(seed));
      }
    }
  }

  void walk() {
#pragma omp parallel for
    for (const std::unique_ptr<Ant>& ant : ants) {
      const int amount = ant->update(ground);
#pragma omp atomic
      ground.fresh[ant->cell()] += amount;
    }
  }

  void evaporate(int percent) {
#pragma omp parallel for
    for (std::size_t i = 0; i < ground.scent.size(); ++i) {
      ground.scent[i] = ground.scent[i] * (100 - percent) / 100 + ground.fresh[i];
      ground.fresh[i] = 0;
    }
  }

  Ground ground;
  std::vector<std::unique_ptr<Ant>> ants;
};
