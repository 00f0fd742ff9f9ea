// Interfaces that call each other, with scratch records, rays of their own and `return this`.
#include <inlay/inlay.hpp>

struct Ray {
  int from, step;
};

struct Shape;

struct Material {
  virtual int shade(const Shape& world, const Ray& ray, int bounces) const = 0;
};

struct Hit {
  int at = 1000;
  const Material* material = nullptr;
};

struct Shape {
  virtual bool hit(const Ray& ray, Hit& hit) const = 0;
  virtual const Shape* find(int key) const = 0;
};

int trace(const Shape& world, const Ray& ray, int bounces) {
  Hit hit;
  if (bounces == 0 || !world.hit(ray, hit)) return ray.from;
  return hit.at + 2 * hit.material->shade(world, {ray.from + hit.at % 5, ray.step}, bounces - 1);
}

struct Matte : Material {
  int shade(const Shape&, const Ray& ray, int) const override { return ray.step + 7; }
};

struct Mirror : Material {
  int shade(const Shape& world, const Ray& ray, int bounces) const override {
    return trace(world, {ray.from, ray.step + 1}, bounces);
  }
};

struct Mixed : Material {
  const Material *a, *b;
  Mixed(const Material* first, const Material* second) : a(first), b(second) {}
  int shade(const Shape& world, const Ray& ray, int bounces) const override {
    return a->shade(world, ray, bounces) + 3 * b->shade(world, {ray.step, ray.from}, bounces);
  }
};

struct Wall : Shape {
  int at;
  const Material* material;
  Wall(int place, const Material* made) : at(place), material(made) {}
  bool hit(const Ray& ray, Hit& hit) const override {
    hit = {(at + ray.from * 3 + ray.step) % 11, material};
    return hit.at > 1;
  }
  const Wall* find(int key) const override { return key == at ? this : nullptr; }
};

struct Named {
  int name = 42;
  virtual int id() const { return name; }
};

// Shape is not its first base, so the covariant result needs adjusting.
struct Moved : Named, Shape {
  const Shape* inner;
  explicit Moved(const Shape* shape) : inner(shape) {}
  bool hit(const Ray& ray, Hit& hit) const override {
    if (!inner->hit({ray.from + 2, ray.step}, hit)) return false;
    hit.at += ray.from % 3;
    return true;
  }
  const Moved* find(int key) const override { return inner->find(key - 1) ? this : nullptr; }
};

struct Group : Shape {
  const Shape* members[2];
  Group(const Shape* a, const Shape* b) : members{a, b} {}
  bool hit(const Ray& ray, Hit& best) const override {
    Hit trial;
    bool any = false;
    for (const Shape* member : members) {
      if (member->hit(ray, trial) && (!any || trial.at < best.at)) best = trial, any = true;
    }
    return any;
  }
  const Shape* find(int key) const override {
    if (key == 0) return this;
    const Shape* first = members[0]->find(key);
    return first ? first : members[1]->find(key);
  }
};

// Each level changes its own object after the call, and hands it on.
struct Counter {
  Counter* next = nullptr;
  int total = 0;
  virtual Counter& add(int n) {
    if (next) total += next->add(n + 1).total;
    total += n;
    return *this;
  }
};

struct Doubling : Counter {
  Doubling& add(int n) override {
    Counter::add(n).total *= 2;
    return n > 2 ? add(n - 3) : *this;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Matte matte;
  const Mirror mirror;
  const Mixed mixed(&mirror, &matte), twice(&mixed, &mirror);
  const Wall a(3, &twice), b(5, &mirror), c(9, &mixed);
  const Moved moved(&b);
  const Group inner(&moved, &c);
  const Moved movedGroup(&inner);
  const Group world(&a, &movedGroup);
  for (int i = 0; i < 8; ++i) out[i] = trace(world, {i, 1}, 3);
  for (int key = 0; key < 11; ++key) {
    const Shape* found = world.find(key);
    out[8] = out[8] * 5 + (found == &a) + 2 * (found == &movedGroup) + 3 * (found == &world);
    if (const Moved* exact = movedGroup.find(key)) out[9] += exact->id() + key;
  }
  Counter first, third;
  Doubling second, fourth;
  first.next = &second, second.next = &third, third.next = &fourth;
  out[10] = first.add(1).add(2).total;
  out[11] = fourth.total;
}
