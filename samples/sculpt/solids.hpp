// Solids that are built from others. Each knows how far a point is from its surface.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

struct Point {
  float x, y, z;
};

struct Solid {
  virtual ~Solid() = default;
  [[nodiscard]] virtual float distance(Point p) const = 0;
};
using SolidPtr = std::shared_ptr<const Solid>;

struct Ball : Solid {
  [[nodiscard]] float distance(Point p) const override {
    return std::sqrt(p.x * p.x + p.y * p.y + p.z * p.z) - radius;
  }
  float radius = 0;
};

struct Box : Solid {
  [[nodiscard]] float distance(Point p) const override {
    return std::fmax(std::fabs(p.x) - half.x, std::fmax(std::fabs(p.y) - half.y, std::fabs(p.z) - half.z));
  }
  Point half = {};
};

struct Drum : Solid {
  [[nodiscard]] float distance(Point p) const override {
    return std::fmax(std::sqrt(p.x * p.x + p.z * p.z) - radius, std::fabs(p.y) - halfHeight);
  }
  float radius = 0, halfHeight = 0;
};

struct Ring : Solid {
  [[nodiscard]] float distance(Point p) const override {
    const float across = std::sqrt(p.x * p.x + p.z * p.z) - radius;
    return std::sqrt(across * across + p.y * p.y) - thickness;
  }
  float radius = 0, thickness = 0;
};

struct Moved : Solid {
  [[nodiscard]] float distance(Point p) const override {
    return inner->distance({p.x - by.x, p.y - by.y, p.z - by.z});
  }
  Point by = {};
  SolidPtr inner;
};

struct Turned : Solid {
  [[nodiscard]] float distance(Point p) const override {
    return inner->distance({cosine * p.x - sine * p.z, p.y, sine * p.x + cosine * p.z});
  }
  float cosine = 1, sine = 0;
  SolidPtr inner;
};

struct Carved : Solid {
  [[nodiscard]] float distance(Point p) const override {
    return std::fmax(whole->distance(p), -hole->distance(p));
  }
  SolidPtr whole, hole;
};

struct Group : Solid {
  [[nodiscard]] float distance(Point p) const override {
    float nearest = 1e9f;
    for (const SolidPtr& part : parts) nearest = std::fmin(nearest, part->distance(p));
    return nearest;
  }
  std::vector<SolidPtr> parts;
};
