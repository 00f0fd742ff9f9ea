// A small ray tracer: vector operators, optional hit records, variant materials and recursion.
// bind: Shape=Scene
#include <algorithm>
#include <array>
#include <cmath>
#include <inlay/inlay.hpp>
#include <limits>
#include <optional>
#include <variant>

struct vec3 {
  double e[3];
  constexpr vec3() : e{0, 0, 0} {}
  constexpr vec3(double a, double b, double c) : e{a, b, c} {}
  vec3 operator-() const { return {-e[0], -e[1], -e[2]}; }
  double operator[](int i) const { return e[i]; }
  double& operator[](int i) { return e[i]; }
  vec3& operator+=(const vec3& v) {
    for (int i = 0; i < 3; i++) e[i] += v.e[i];
    return *this;
  }
  vec3& operator*=(double t) {
    for (double& x : e) x *= t;
    return *this;
  }
  vec3& operator/=(double t) { return *this *= 1 / t; }
  friend vec3 operator+(vec3 a, const vec3& b) { return a += b; }
  friend vec3 operator-(const vec3& a, const vec3& b) { return a + -b; }
  friend vec3 operator*(double t, vec3 a) { return a *= t; }
  friend vec3 operator*(const vec3& a, const vec3& b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2]}; }
};

inline double dot(const vec3& a, const vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline vec3 unit(vec3 v) { return v /= std::sqrt(dot(v, v)); }

struct ray {
  vec3 o, d;
  vec3 at(double t) const { return o + t * d; }
};

struct Matte {
  vec3 albedo;
};

struct Metal {
  vec3 albedo;
  double fuzz = 0.125;
};

struct Light {
  double power;
};

using Material = std::variant<Matte, Metal, Light>;
template <class... T>
struct overloaded : T... {
  using T::operator()...;
};

struct Hit {
  vec3 p, n;
  double t;
  const Material* m;
  bool front : 1;
};

struct Interval {
  double lo = -std::numeric_limits<double>::infinity(), hi = std::numeric_limits<double>::infinity();
  static const Interval forward;
  bool has(double x) const { return lo < x && x < hi; }
};

const Interval Interval::forward{.lo = 1e-3};

struct Sphere {
  vec3 c;
  double r;
  Material m;
};

constexpr std::array spheres{Sphere{{0, 0, -1}, 0.5, Metal{{0.8, 0.6, 0.2}}},
                             Sphere{{0, -100.5, -1}, 100, Matte{{0.5, 0.5, 0.5}}},
                             Sphere{{1, 1, 0}, 0.75, Light{4}}};

struct Shape {
  virtual ~Shape() = default;
  virtual std::optional<Hit> hit(const ray&, Interval = Interval::forward) const = 0;
};

struct Scene final : Shape {
  std::optional<Hit> hit(const ray& r, Interval span) const override {
    std::optional<Hit> best;
    for (const auto& [c, radius, m] : spheres) {
      auto oc = c - r.o;
      auto a = dot(r.d, r.d), h = dot(r.d, oc), disc = h * h - a * (dot(oc, oc) - radius * radius);
      if (disc < 0) continue;
      for (double root : {(h - std::sqrt(disc)) / a, (h + std::sqrt(disc)) / a}) {
        if (!span.has(root)) continue;
        vec3 n = unit(r.at(root) - c);
        bool front = dot(r.d, n) < 0;
        best = Hit{r.at(root), front ? n : -n, span.hi = root, &m, front};
        break;
      }
    }
    return best;
  }
};

vec3 colour(const Shape& world, const ray& r, int depth) {
  if (depth <= 0) return {};
  if (auto h = world.hit(r))
    return std::visit(
        overloaded{[&](const Matte& m) { return m.albedo * colour(world, {h->p, h->n}, depth - 1); },
                   [&](const Metal& m) {
                     return m.albedo *
                            colour(world, {h->p, r.d - 2 * dot(r.d, h->n) * h->n + m.fuzz * h->n}, depth - 1);
                   },
                   [](Light l) { return vec3(l.power, l.power, l.power); }},
        *h->m);
  double a = 0.5 * (unit(r.d)[1] + 1);
  return (1 - a) * vec3(1, 1, 1) + a * vec3(0.5, 0.7, 1);
}

INLAY_ENTRY_POINT void probe(const Shape& world, long long* out) {
  for (int i = 0; i < 32; ++i) {
    vec3 c = colour(world, {{}, {(i % 8 - 3.5) / 4, (i / 8 - 1.5) / 3, -1}}, 5);
    for (double x : c.e) out[i] = out[i] << 8 | int(256 * std::clamp(std::sqrt(x), 0.0, 0.999));
  }
}
