// A small class hierarchy with its layouts, and device code that adds up a graph of it.
#pragma once

#include <memory>

#include "forms.hpp"

namespace inlay::test {

struct Shape {
  virtual ~Shape() = default;
};
struct Labelled {
  virtual ~Labelled() = default;
  const char* label = "never read";
};
using SharedShape = std::shared_ptr<Shape>;
using Shapes = std::vector<SharedShape>;

// Shape is not the first base, so a pointer to it is not the object's address.
struct Ball : Labelled, Shape {
  explicit Ball(int size = 0) : size(size) {}
  int size;
};
struct Link : Shape {
  const Shape* next = nullptr;
};
struct Group : Shape {
  explicit Group(Shapes children = {}) : children(std::move(children)) {}
  Shapes children;
  std::vector<int> extras;
};
struct Stranger : Shape {};

struct ShapeLayouts {
  /// With `written`, the kernel may write every Ball.
  explicit ShapeLayouts(bool written = false) {
    const Ball aBall;
    const Link aLink;
    const Group aGroup;
    ball = record(sizeof(Ball), 4, {{"size", offsetIn(aBall, aBall.size), 0, described<int>()}});
    const Layout* link = record(sizeof(Link), 8, {{"next", offsetIn(aLink, aLink.next), 0, raw}});
    const Layout* group =
        record(sizeof(Group), 32,
               {{"children", offsetIn(aGroup, aGroup.children), 0, list},
                {"extras", offsetIn(aGroup, aGroup.extras), 16, sequence<std::vector<int>>()}});
    shared->cases = raw->cases = reference->cases = keepAll<glue::Case>(
        {classCase<Ball>(1, ball, written), classCase<Link>(2, link), classCase<Group>(3, group)});
  }

  Layout* shared = handle<SharedShape>();
  Layout* raw = handle<const Shape*>(glue::readPointer<Shape>);
  Layout* reference = handle<const Shape*>(glue::readObject<Shape>);
  const Layout* list = sequence<Shapes>({}, shared);
  const Layout* ball;
};

}  // namespace inlay::test

/// A Link counts as 1, and a chain ends where it began.
#define INLAY_TEST_SHAPES                                                              \
  INLAY_TEST_PREAMBLE                                                                  \
  "typedef unsigned long long Handle;\n"                                               \
  "struct Group { Span<const Handle> children; Span<const int> extras; };\n"           \
  "template <class T> __device__ T& at(Handle h) { return *(T*)(h << 12 >> 12); }\n"   \
  "__device__ int weigh(Handle first) {\n"                                             \
  "  int sum = 0;\n"                                                                   \
  "  Handle h = first;\n"                                                              \
  "  while (h >> 52 == 2) if (++sum, (h = at<Handle>(h)) == first) return sum;\n"      \
  "  if (h >> 52 != 3) return sum + (h ? at<int>(h) : 0);\n"                           \
  "  const Group& g = at<Group>(h);\n"                                                 \
  "  for (size_t i = 0; i < g.children.size; ++i) sum += weigh(g.children.data[i]);\n" \
  "  for (size_t i = 0; i < g.extras.size; ++i) sum += g.extras.data[i];\n"            \
  "  return sum;\n"                                                                    \
  "}\n"
