// The solids' classes, with CUDA's own virtual calls.
#include "harness/pixels.cuh"
#include "solids/layout.hpp"

namespace bench::solids {
namespace {

struct Solid {
  __device__ virtual float distance(const Float3& p) const = 0;
};

struct Ball : Solid {
  __device__ explicit Ball(float radius) : radius(radius) {}
  __device__ float distance(const Float3& p) const override { return toBall(p, radius); }
  float radius;
};

struct Cube : Solid {
  __device__ explicit Cube(float half) : half(half) {}
  __device__ float distance(const Float3& p) const override { return toCube(p, half); }
  float half;
};

struct Moved : Solid {
  __device__ Moved(Float3 by, const Solid* inner) : by(by), inner(inner) {}
  __device__ float distance(const Float3& p) const override { return inner->distance(p - by); }
  Float3 by;
  const Solid* inner;
};

struct Turned : Solid {
  __device__ Turned(float cosine, float sine, const Solid* inner)
      : cosine(cosine), sine(sine), inner(inner) {}
  __device__ float distance(const Float3& p) const override {
    return inner->distance(p.turned(cosine, sine));
  }
  float cosine, sine;
  const Solid* inner;
};

/// Joined or Carved.
template <Kind kind>
struct Combined : Solid {
  __device__ Combined(const Solid* a, const Solid* b) : a(a), b(b) {}
  __device__ float distance(const Float3& p) const override {
    const float first = a->distance(p);
    return combine(kind, first, b->distance(p));
  }
  const Solid *a, *b;
};

__device__ const Solid* solidOf(const Node& node, const Solid* const* parts) {
  switch (node.kind) {
    case Kind::Ball: return new Ball(node.size);
    case Kind::Cube: return new Cube(node.size);
    case Kind::Joined: return new Combined<Kind::Joined>(parts[0], parts[1]);
    case Kind::Carved: return new Combined<Kind::Carved>(parts[0], parts[1]);
    case Kind::Moved: return new Moved(node.offset, parts[0]);
    case Kind::Turned: break;
  }
  return new Turned(node.cosine, node.sine, parts[0]);
}

__global__ void buildSculpture(const Solid** sculpture, const Node* tree, std::size_t size) {
  const Solid* stack[kStackSize] = {};
  int top = -1;
  for (std::size_t i = 0; i < size; ++i) {
    if (tree[i].isLeaf()) ++top;
    if (tree[i].kind == Kind::Joined || tree[i].kind == Kind::Carved) --top;
    stack[top] = solidOf(tree[i], &stack[top]);
  }
  *sculpture = stack[0];
}

struct VirtualDistance {
  __device__ float operator()(Float3 point) const { return solid->distance(point); }

  const Solid* solid;
};

Contender make(dim3 threads) {
  growStackTo(2048);
  const DeviceArray<Node> tree(layout().tree);
  const VirtualDistance distance = {buildOnGpu(buildSculpture, tree.data(), tree.size())};
  return shadeOnGpu(viewFor(Device::Gpu), distance, threads);
}

[[maybe_unused]] const bool kAdded = addWithBothShapes("solids", "virtual", make);

}  // namespace
}  // namespace bench::solids
