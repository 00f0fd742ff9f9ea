// The path tracer sample's classes, with CUDA's own virtual calls.
#include "pathtracer/kernel.cuh"

namespace bench::tracer {
namespace {

struct Texture {
  __device__ virtual Float3 at(Float3 point) const = 0;
};

struct Plain : Texture {
  __device__ explicit Plain(Float3 colour) : colour(colour) {}
  __device__ Float3 at(Float3) const override { return colour; }
  Float3 colour;
};

struct Rings : Texture {
  __device__ Rings(float width, const Texture* even, const Texture* odd)
      : width(width), even(even), odd(odd) {}
  __device__ Float3 at(Float3 point) const override {
    return (isInEvenRing(width, point) ? even : odd)->at(point);
  }
  float width;
  const Texture *even, *odd;
};

struct Marble : Texture {
  __device__ Marble(Float3 stone, Float3 vein) : stone(stone), vein(vein) {}
  __device__ Float3 at(Float3 point) const override { return marbleAt(stone, vein, point); }
  Float3 stone, vein;
};

struct EveningSky : Texture {
  __device__ explicit EveningSky(Float3 sun) : sun(sun) {}
  __device__ Float3 at(Float3 direction) const override { return skyAt(sun, direction); }
  Float3 sun;
};

struct Material;

struct Hit {
  float distance = kFar;
  Float3 point, normal;
  const Material* material = nullptr;
};

struct Bounce {
  Float3 direction, filter;
  bool goesOn = true;
};

struct Material {
  __device__ virtual Float3 glow() const { return {}; }
  __device__ virtual Bounce bounce(Float3 incoming, const Hit& hit, RandomStream& stream) const = 0;
};

struct Matte : Material {
  __device__ explicit Matte(const Texture* texture) : texture(texture) {}
  __device__ Bounce bounce(Float3, const Hit& hit, RandomStream& stream) const override {
    return {hit.normal + 0.999f * randomDirection(stream), texture->at(hit.point)};
  }
  const Texture* texture;
};

struct Metal : Material {
  __device__ Metal(Float3 tint, float roughness) : tint(tint), roughness(roughness) {}
  __device__ Bounce bounce(Float3 incoming, const Hit& hit, RandomStream& stream) const override {
    const Float3 direction = mirrored(incoming, hit.normal) + roughness * randomDirection(stream);
    return {direction, tint, dot(direction, hit.normal) > 0};
  }
  Float3 tint;
  float roughness;
};

struct Glass : Material {
  __device__ explicit Glass(float index) : index(index) {}
  __device__ Bounce bounce(Float3 incoming, const Hit& hit, RandomStream& stream) const override {
    return {throughGlass(index, incoming, hit.normal, stream), {1, 1, 1}};
  }
  float index;
};

struct Varnished : Material {
  __device__ explicit Varnished(const Material* base) : base(base) {}
  __device__ Bounce bounce(Float3 incoming, const Hit& hit, RandomStream& stream) const override {
    if (glancesOffVarnish(incoming, hit.normal, stream)) return {mirrored(incoming, hit.normal), {1, 1, 1}};
    return base->bounce(incoming, hit, stream);
  }
  const Material* base;
};

struct Lamp : Material {
  __device__ explicit Lamp(Float3 light) : light(light) {}
  __device__ Float3 glow() const override { return light; }
  __device__ Bounce bounce(Float3, const Hit&, RandomStream&) const override { return {{}, {}, false}; }
  Float3 light;
};

struct Shape {
  __device__ virtual void intersect(const Beam& beam, Hit& nearest) const = 0;
};

struct Sphere : Shape {
  __device__ Sphere(Float3 centre, float radius, const Material* material)
      : centre(centre), radius(radius), material(material) {}
  __device__ void intersect(const Beam& beam, Hit& nearest) const override {
    float distance = nearest.distance;
    if (!beam.meetsSphere(centre, radius, distance)) return;
    const Float3 point = beam.at(distance);
    nearest = {distance, point, normalized(point - centre), material};
  }
  Float3 centre;
  float radius;
  const Material* material;
};

struct Floor : Shape {
  __device__ Floor(float radius, const Material* material) : radius(radius), material(material) {}
  __device__ void intersect(const Beam& beam, Hit& nearest) const override {
    float distance = nearest.distance;
    if (beam.meetsFloor(radius, distance)) nearest = {distance, beam.at(distance), {0, 1, 0}, material};
  }
  float radius;
  const Material* material;
};

struct Group : Shape {
  __device__ Group(const Shape* const* members, int count) : members(members), count(count) {}
  __device__ void intersect(const Beam& beam, Hit& nearest) const override {
    for (int i = 0; i < count; ++i) members[i]->intersect(beam, nearest);
  }
  const Shape* const* members;
  int count;
};

struct Tree : Shape {
  __device__ Tree(Float3 low, Float3 high, const Shape* left, const Shape* right)
      : low(low), high(high), left(left), right(right) {}
  __device__ void intersect(const Beam& beam, Hit& nearest) const override {
    if (!beam.crossesBox(low, high, nearest.distance)) return;
    left->intersect(beam, nearest);
    right->intersect(beam, nearest);
  }
  Float3 low, high;
  const Shape *left, *right;
};

struct VirtualTracer {
  __device__ Float3 operator()(const Beam& beam, RandomStream& stream, int bouncesLeft = kBounces) const {
    Hit hit;
    shapes->intersect(beam, hit);
    if (hit.material == nullptr) return sky->at(beam.direction);

    const Float3 glow = hit.material->glow();
    if (bouncesLeft == 0) return glow;
    const Bounce bounce = hit.material->bounce(beam.direction, hit, stream);
    if (!bounce.goesOn) return glow;
    return glow + bounce.filter * (*this)(Beam(hit.point, bounce.direction), stream, bouncesLeft - 1);
  }

  const Shape* shapes;
  const Texture* sky;
};

__device__ const Texture* textureOf(const World& world, int index) {
  const Pattern& pattern = world.patterns[index];
  if (pattern.kind == Pattern::Plain) return new Plain(pattern.colour);
  if (pattern.kind == Pattern::Marble) return new Marble(pattern.colour, pattern.vein);
  return new Rings(pattern.width, textureOf(world, pattern.even), textureOf(world, pattern.odd));
}

__device__ const Material* materialOf(const World& world, const Surface& surface, const Material** earlier) {
  switch (surface.kind) {
    case Surface::Matte: return new Matte(textureOf(world, surface.inner));
    case Surface::Metal: return new Metal(surface.colour, surface.number);
    case Surface::Glass: return new Glass(surface.number);
    case Surface::Varnished: return new Varnished(earlier[surface.inner]);
    case Surface::Lamp: break;
  }
  return new Lamp(surface.colour);
}

__device__ const Shape* shapeOf(const World& world, int index, const Material** materials) {
  const Node& node = world.nodes[index];
  if (node.isSphere()) return new Sphere(node.low, node.high.x, materials[node.surface]);
  return new Tree(node.low, node.high, shapeOf(world, index + 1, materials),
                  shapeOf(world, world.nodes[index + 1].next, materials));
}

__global__ void buildShapes(const Shape** shapes, World world, std::size_t surfaces) {
  const Material** materials = new const Material*[surfaces];
  for (std::size_t i = 0; i < surfaces; ++i) materials[i] = materialOf(world, world.surfaces[i], materials);
  const Shape** members = new const Shape*[2];
  members[0] = new Floor(world.floorRadius, materials[world.floorSurface]);
  members[1] = shapeOf(world, 0, materials);
  *shapes = new Group(members, 2);
  delete[] materials;
}

__global__ void buildSky(const Texture** sky, Float3 sun) { *sky = new EveningSky(sun); }

Contender make(dim3 threads) {
  growStackTo(8192);
  const World world = uploadWorld();
  const VirtualTracer tracer = {buildOnGpu(buildShapes, world, layout().surfaces.size()),
                                buildOnGpu(buildSky, world.sun)};
  return shadeOnGpu(exposureFor(Device::Gpu), tracer, threads);
}

[[maybe_unused]] const bool kAdded = addWithBothShapes("pathtracer", "virtual", make);

}  // namespace
}  // namespace bench::tracer
