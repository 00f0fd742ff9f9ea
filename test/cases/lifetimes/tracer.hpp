// An object that prints each step of its life, so that the output shows the exact order.
#pragma once

#include <cstdio>

struct Tracer {
  int id;
  explicit Tracer(int id) : id(id) { std::printf("make %d\n", id); }
  Tracer(const Tracer& other) : id(other.id + 100) { std::printf("copy %d\n", other.id); }
  Tracer(Tracer&& other) noexcept : id(other.id) {
    std::printf("move %d\n", id);
    other.id = -id;
  }
  Tracer& operator=(const Tracer& other) {
    std::printf("copy %d over %d\n", other.id, id);
    id = other.id + 100;
    return *this;
  }
  Tracer& operator=(Tracer&& other) noexcept {
    std::printf("move %d over %d\n", other.id, id);
    id = other.id;
    other.id = -id;
    return *this;
  }
  ~Tracer() { std::printf("destroy %d\n", id); }
};

// Prints a point in time.
inline int mark(int n) {
  std::printf("mark %d\n", n);
  return n;
}
