// The textbook sample's classes, with CUDA's own virtual calls.
#include "textbook/kernel.cuh"

namespace bench::room {
namespace {

struct Texture {
  __device__ virtual Double3 value(Coordinates place, const Double3& point) const = 0;
};

struct SolidColour : Texture {
  __device__ explicit SolidColour(Double3 colour) : colour(colour) {}
  __device__ Double3 value(Coordinates, const Double3&) const override { return colour; }
  Double3 colour;
};

struct Checker : Texture {
  __device__ Checker(double squares, const Texture* even, const Texture* odd)
      : squares(squares), even(even), odd(odd) {}
  __device__ Double3 value(Coordinates place, const Double3& point) const override {
    return (place.isInEvenSquare(squares) ? even : odd)->value(place, point);
  }
  double squares;
  const Texture *even, *odd;
};

struct Veined : Texture {
  __device__ Veined(Double3 colour, double frequency) : colour(colour), frequency(frequency) {}
  __device__ Double3 value(Coordinates, const Double3& point) const override {
    return veinsAt(colour, frequency, point);
  }
  Double3 colour;
  double frequency;
};

struct Material;

struct HitRecord {
  __device__ void setNormal(const Beam& beam, Double3 outward) {
    isFrontFace = dot(beam.direction, outward) < 0;
    normal = isFrontFace ? outward : -1 * outward;
  }

  Double3 point, normal;
  const Material* material = nullptr;
  double t = 0;
  Coordinates place;
  bool isFrontFace = false;
};

struct Material {
  __device__ virtual Double3 emitted(Coordinates, const Double3&) const { return {}; }
  __device__ virtual bool scatter(const Beam&, const HitRecord&, Double3&, Beam&, RandomStream&) const {
    return false;
  }
};

struct Lambertian : Material {
  __device__ explicit Lambertian(const Texture* albedo) : albedo(albedo) {}
  __device__ bool scatter(const Beam&, const HitRecord& record, Double3& attenuation, Beam& scattered,
                          RandomStream& stream) const override {
    scattered = {record.point, offMatte(record.normal, randomDirection(stream))};
    attenuation = albedo->value(record.place, record.point);
    return true;
  }
  const Texture* albedo;
};

struct Metal : Material {
  __device__ Metal(Double3 albedo, double fuzz) : albedo(albedo), fuzz(fuzz) {}
  __device__ bool scatter(const Beam& beam, const HitRecord& record, Double3& attenuation, Beam& scattered,
                          RandomStream& stream) const override {
    scattered = {record.point, offMetal(fuzz, beam.direction, record.normal, randomDirection(stream))};
    attenuation = albedo;
    return dot(scattered.direction, record.normal) > 0;
  }
  Double3 albedo;
  double fuzz;
};

struct Dielectric : Material {
  __device__ explicit Dielectric(double index) : index(index) {}
  __device__ bool scatter(const Beam& beam, const HitRecord& record, Double3& attenuation, Beam& scattered,
                          RandomStream& stream) const override {
    scattered = {record.point,
                 throughGlass(index, beam.direction, record.normal, record.isFrontFace, stream)};
    attenuation = {1, 1, 1};
    return true;
  }
  double index;
};

struct DiffuseLight : Material {
  __device__ explicit DiffuseLight(const Texture* light) : light(light) {}
  __device__ Double3 emitted(Coordinates place, const Double3& point) const override {
    return light->value(place, point);
  }
  const Texture* light;
};

struct Isotropic : Material {
  __device__ explicit Isotropic(const Texture* albedo) : albedo(albedo) {}
  __device__ bool scatter(const Beam&, const HitRecord& record, Double3& attenuation, Beam& scattered,
                          RandomStream& stream) const override {
    scattered = {record.point, randomDirection(stream)};
    attenuation = albedo->value(record.place, record.point);
    return true;
  }
  const Texture* albedo;
};

struct Hittable {
  __device__ virtual bool hit(const Beam& beam, Range range, HitRecord& record,
                              RandomStream& stream) const = 0;
};

struct Sphere : Hittable {
  __device__ Sphere(Double3 centre, double radius, const Material* material)
      : centre(centre), radius(radius), material(material) {}
  __device__ bool hit(const Beam& beam, Range range, HitRecord& record, RandomStream&) const override {
    double t = 0;
    const auto isInRange = [&](double root) {
      t = root;
      return range.surrounds(t);
    };
    if (!crossSphere(beam, centre, radius, isInRange)) return false;
    record.t = t;
    record.point = beam.at(t);
    const Double3 outward = (1 / radius) * (record.point - centre);
    record.setNormal(beam, outward);
    record.place = onSphere(outward);
    record.material = material;
    return true;
  }
  Double3 centre;
  double radius;
  const Material* material;
};

struct Quad : Hittable {
  __device__ Quad(Double3 corner, Double3 u, Double3 v, const Material* material)
      : corner(corner),
        u(u),
        v(v),
        normal(normalized(cross(u, v))),
        dual((1 / length(cross(u, v))) * normal),
        material(material) {}
  __device__ bool hit(const Beam& beam, Range range, HitRecord& record, RandomStream&) const override {
    const double t = crossPlane(beam, corner, normal);
    if (!range.surrounds(t)) return false;
    const Double3 point = beam.at(t);
    const Coordinates place = {dot(dual, cross(point - corner, v)), dot(dual, cross(u, point - corner))};
    if (!place.isOnQuad()) return false;
    record.t = t;
    record.point = point;
    record.setNormal(beam, normal);
    record.place = place;
    record.material = material;
    return true;
  }
  Double3 corner, u, v, normal, dual;
  const Material* material;
};

struct HittableList : Hittable {
  __device__ explicit HittableList(int capacity) : objects(new const Hittable*[capacity]) {}
  __device__ void add(const Hittable* object) { objects[count++] = object; }
  __device__ bool hit(const Beam& beam, Range range, HitRecord& record, RandomStream& stream) const override {
    HitRecord scratch;
    bool isHit = false;
    for (int i = 0; i < count; ++i) {
      if (objects[i]->hit(beam, range, scratch, stream)) {
        isHit = true;
        range.max = scratch.t;
        record = scratch;
      }
    }
    return isHit;
  }
  const Hittable** objects;
  int count = 0;
};

/// Narrows the range to a box's extent along one axis. False if nothing is left.
__device__ bool clip(Range& range, double low, double high, double origin, double direction) {
  const double inverse = 1 / direction;
  const double entry = ((inverse < 0 ? high : low) - origin) * inverse;
  const double leave = ((inverse < 0 ? low : high) - origin) * inverse;
  range = {greater(range.min, entry), lesser(range.max, leave)};
  return range.min < range.max;
}

struct BvhNode : Hittable {
  __device__ BvhNode(Double3 low, Double3 high, const Hittable* left, const Hittable* right)
      : low(low), high(high), left(left), right(right) {}
  __device__ bool hit(const Beam& beam, Range range, HitRecord& record, RandomStream& stream) const override {
    Range inside = range;
    if (!clip(inside, low.x, high.x, beam.origin.x, beam.direction.x) ||
        !clip(inside, low.y, high.y, beam.origin.y, beam.direction.y) ||
        !clip(inside, low.z, high.z, beam.origin.z, beam.direction.z)) {
      return false;
    }
    const bool isLeftHit = left->hit(beam, range, record, stream);
    const bool isRightHit = right->hit(beam, {range.min, isLeftHit ? record.t : range.max}, record, stream);
    return isLeftHit || isRightHit;
  }
  Double3 low, high;
  const Hittable *left, *right;
};

struct Translate : Hittable {
  __device__ Translate(const Hittable* object, Double3 offset) : object(object), offset(offset) {}
  __device__ bool hit(const Beam& beam, Range range, HitRecord& record, RandomStream& stream) const override {
    if (!object->hit({beam.origin - offset, beam.direction}, range, record, stream)) return false;
    record.point = record.point + offset;
    return true;
  }
  const Hittable* object;
  Double3 offset;
};

struct RotateY : Hittable {
  __device__ RotateY(const Hittable* object, double cosine, double sine)
      : object(object), cosine(cosine), sine(sine) {}
  __device__ bool hit(const Beam& beam, Range range, HitRecord& record, RandomStream& stream) const override {
    const Beam turned = {beam.origin.turned(cosine, sine), beam.direction.turned(cosine, sine)};
    if (!object->hit(turned, range, record, stream)) return false;
    record.point = record.point.turned(cosine, -sine);
    record.normal = record.normal.turned(cosine, -sine);
    return true;
  }
  const Hittable* object;
  double cosine, sine;
};

struct ConstantMedium : Hittable {
  __device__ ConstantMedium(const Hittable* boundary, double density, const Material* phase)
      : boundary(boundary), density(density), phase(phase) {}
  __device__ bool hit(const Beam& beam, Range range, HitRecord& record, RandomStream& stream) const override {
    HitRecord entry;
    HitRecord leave;
    if (!boundary->hit(beam, {-kInfinity, kInfinity}, entry, stream)) return false;
    if (!boundary->hit(beam, {entry.t + kThinnest, kInfinity}, leave, stream)) return false;
    const double t =
        crossSmoke(beam, {greater(entry.t, range.min), lesser(leave.t, range.max)}, density, stream);
    if (t == kInfinity) return false;
    record.t = t;
    record.point = beam.at(t);
    record.material = phase;
    return true;
  }
  const Hittable* boundary;
  double density;
  const Material* phase;
};

struct VirtualTracer {
  __device__ Double3 operator()(const Beam& beam, RandomStream& stream, int depth = kMaxDepth) const {
    if (depth == 0) return {};
    HitRecord record;
    if (!world->hit(beam, {kClearance, kInfinity}, record, stream)) return background();

    const Double3 emitted = record.material->emitted(record.place, record.point);
    Double3 attenuation;
    Beam scattered;
    if (!record.material->scatter(beam, record, attenuation, scattered, stream)) return emitted;
    return emitted + attenuation * (*this)(scattered, stream, depth - 1);
  }

  const Hittable* world;
};

__device__ const Texture* textureOf(const World& world, int index) {
  const Pattern& pattern = world.patterns[index];
  if (pattern.kind == Pattern::Solid) return new SolidColour(pattern.colour);
  if (pattern.kind == Pattern::Veined) return new Veined(pattern.colour, pattern.scale);
  return new Checker(pattern.scale, textureOf(world, pattern.even), textureOf(world, pattern.odd));
}

__device__ const Material* materialOf(const World& world, const Surface& surface) {
  switch (surface.kind) {
    case Surface::Lambertian: return new Lambertian(textureOf(world, surface.pattern));
    case Surface::Metal: return new Metal(world.patterns[surface.pattern].colour, surface.number);
    case Surface::Dielectric: return new Dielectric(surface.number);
    case Surface::Light: return new DiffuseLight(textureOf(world, surface.pattern));
    case Surface::Isotropic: break;
  }
  return new Isotropic(textureOf(world, surface.pattern));
}

/// A list, unless the nodes are one subtree.
__device__ const Hittable* hittableOf(const World& world, const Node* nodes, int count,
                                      const Material** materials) {
  const Node& node = nodes[0];
  if (node.size < count) {
    auto* list = new HittableList(count);
    for (int i = 0; i < count; i += nodes[i].size)
      list->add(hittableOf(world, nodes + i, nodes[i].size, materials));
    return list;
  }
  if (node.kind == Node::Sphere) return new Sphere(node.first, node.second.x, materials[node.surface]);
  if (node.kind == Node::Quad) {
    return new Quad(node.first, world.faces[node.face].u, world.faces[node.face].v, materials[node.surface]);
  }
  if (node.kind == Node::Instance) {
    const Hittable* object = hittableOf(world, nodes + 1, count - 1, materials);
    return new Translate(new RotateY(object, node.second.x, node.second.z), node.first);
  }
  const int left = nodes[1].size;
  return new BvhNode(node.first, node.second, hittableOf(world, nodes + 1, left, materials),
                     hittableOf(world, nodes + 1 + left, count - 1 - left, materials));
}

__global__ void buildRoom(const Hittable** room, World world, std::size_t surfaces) {
  const Material** materials = new const Material*[surfaces];
  for (std::size_t i = 0; i < surfaces; ++i) materials[i] = materialOf(world, world.surfaces[i]);
  const auto treeAt = [&](int root) {
    return hittableOf(world, world.nodes + root, world.nodes[root].size, materials);
  };
  auto* list = new HittableList(1 + world.mediumCount);
  list->add(treeAt(0));
  for (int i = 0; i < world.mediumCount; ++i) {
    const Medium& medium = world.media[i];
    list->add(new ConstantMedium(treeAt(medium.boundary), medium.density, materials[medium.surface]));
  }
  *room = list;
  delete[] materials;
}

Contender make(dim3 threads) {
  growStackTo(8192);
  const VirtualTracer tracer = {buildOnGpu(buildRoom, uploadWorld(), layout().surfaces.size())};
  return shadeOnGpu(viewFor(Device::Gpu), tracer, threads);
}

[[maybe_unused]] const bool kAdded = addWithBothShapes("textbook", "virtual", make);

}  // namespace
}  // namespace bench::room
