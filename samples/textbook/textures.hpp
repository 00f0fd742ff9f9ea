// Colours that vary over a surface.
#pragma once

#include <cmath>
#include <memory>
#include <utility>

#include "maths.hpp"

namespace textbook {

class Texture {
 public:
  virtual ~Texture() = default;

  /// `u` and `v` run from 0 to 1 over the surface.
  virtual Colour value(double u, double v, const Point& point) const = 0;
};

class SolidColour : public Texture {
 public:
  explicit SolidColour(const Colour& colour) : colour_(colour) {}

  Colour value(double, double, const Point&) const override { return colour_; }

 private:
  Colour colour_;
};

/// A chessboard of two other textures.
class Checker : public Texture {
 public:
  Checker(double squares, std::shared_ptr<Texture> even, std::shared_ptr<Texture> odd)
      : squares_(squares), even_(std::move(even)), odd_(std::move(odd)) {}

  Colour value(double u, double v, const Point& point) const override {
    const int sum = static_cast<int>(squares_ * u) + static_cast<int>(squares_ * v);
    return sum % 2 == 0 ? even_->value(u, v, point) : odd_->value(u, v, point);
  }

 private:
  double squares_;  // along each side
  std::shared_ptr<Texture> even_, odd_;
};

/// Wavy veins, which run through space as through a block of stone.
class Veined : public Texture {
 public:
  Veined(const Colour& colour, double frequency) : colour_(colour), frequency_(frequency) {}

  Colour value(double, double, const Point& point) const override {
    const Point p = frequency_ * point;
    return (0.6 + 0.4 * std::sin(p.x() + p.y() + 2 * std::sin(p.z()))) * colour_;
  }

 private:
  Colour colour_;
  double frequency_;
};

}  // namespace textbook
