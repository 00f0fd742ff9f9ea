#pragma once

template <class T>
struct Vec {
  T x, y;
  T dot(const Vec& other) const { return x * other.x + y * other.y; }
};

// Defined, and instantiated for int, in vec.cpp.
template <class T>
Vec<T> perpendicular(Vec<T> v);

struct Opaque;
const Opaque& origin();
int lengthSquared(const Opaque& opaque);
