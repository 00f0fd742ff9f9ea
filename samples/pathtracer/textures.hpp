// Colours that vary from place to place.
#pragma once

#include <cmath>
#include <memory>
#include <utility>

#include "geometry.hpp"

class Texture {
 public:
  virtual ~Texture() = default;
  virtual Colour at(Vec3 point) const = 0;
};

class Plain : public Texture {
 public:
  explicit Plain(Colour colour) : colour_(colour) {}

  Colour at(Vec3) const override { return colour_; }

 private:
  Colour colour_;
};

/// Rings round the vertical axis, of two other textures in turn.
class Rings : public Texture {
 public:
  Rings(float width, std::shared_ptr<Texture> even, std::shared_ptr<Texture> odd)
      : width_(width), even_(std::move(even)), odd_(std::move(odd)) {}

  Colour at(Vec3 point) const override {
    const int ring = static_cast<int>(std::hypot(point.x, point.z) / width_);
    return (ring % 2 == 0 ? even_ : odd_)->at(point);
  }

 private:
  float width_;
  std::shared_ptr<Texture> even_, odd_;
};

class Marble : public Texture {
 public:
  Marble(Colour stone, Colour vein) : stone_(stone), vein_(vein) {}

  Colour at(Vec3 point) const override {
    float phase = 5 * (point.x + point.y);
    for (int octave = 1; octave <= 8; octave *= 2) {
      const Vec3 p = (2.3f * static_cast<float>(octave)) * point;
      phase += 2.5f * std::sin(p.y + 1.7f * std::sin(p.z)) * std::cos(p.x) / static_cast<float>(octave);
    }
    return mix(vein_, stone_, std::sqrt(std::abs(std::sin(phase))));
  }

 private:
  Colour stone_, vein_;
};

/// For directions: a gradient from the horizon up, and the glow of a low sun.
class EveningSky : public Texture {
 public:
  explicit EveningSky(Vec3 sun) : sun_(normalized(sun)) {}

  Colour at(Vec3 direction) const override {
    const float height = std::sqrt(std::abs(direction.y));
    const float glow = std::exp(14 * (dot(direction, sun_) - 1));
    return mix({0.95f, 0.62f, 0.45f}, {0.10f, 0.22f, 0.50f}, height) + glow * Colour{9, 6.8f, 4.4f};
  }

 private:
  Vec3 sun_;
};
