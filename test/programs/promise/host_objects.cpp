// Ways to get at more of a host's object than its declared type shows.
// flags: -isystem /usr/include/eigen3 -DEIGEN_DONT_VECTORIZE
#include <Eigen/Core>
#include <cstdint>
#include <functional>
#include <inlay/runtime.hpp>
#include <span>
#include <vector>
struct Body { double mass = 1; int kind = 2; };
struct Tagged : Body { int id = 0; };  // in the padding of Body
INLAY_ENTRY_POINT void assign(Body& to, const Body& from) { to = from; }

struct Plane { double x = 1, y = 2; };
struct Space : Plane { double z = 3; std::vector<int> other; };
INLAY_ENTRY_POINT double component(const Space& v, int i) { return (&v.x)[i]; }

struct Node { double mass; std::vector<int> edges; };
INLAY_ENTRY_POINT double lower(const Node& a, const Node& b) { return std::less<const Node*>()(&a, &b) ? a.mass : b.mass; }
INLAY_ENTRY_POINT bool before(const Node& a, const Node& b) {
  const auto first = reinterpret_cast<std::uintptr_t>(&a), second = reinterpret_cast<std::uintptr_t>(&b);
  return first < second;
}

template <class D> INLAY_ENTRY_POINT double corner(const Eigen::MatrixBase<D>& m) { return m(0, 1); }

struct Model { virtual ~Model() = default; INLAY_ENTRY_POINT virtual double at(double x) const = 0; };
struct Line : Model { double at(double x) const override { return 3 * x; } };

struct Table { std::vector<double> values{1, 2, 3}; };
INLAY_ENTRY_POINT double second(const Table& table) { return table.values[1]; }
INLAY_ENTRY_POINT void setSecond(std::span<double> values) { values[1] = 7; }

int main() {
  using inlay::launch;
  Tagged to, from;
  to.id = 9, from.id = 77, from.kind = 5;
  launch<assign>(to, from);
  if (to.id != 9 || to.kind != 5) return 1;
  if (launch<component>(Space(), 2) != 3) return 2;
  const Node nodes[2] = {{1}, {2}};
  if (launch<lower>(nodes[1], nodes[0]) != 1 || launch<before>(nodes[1], nodes[0]) || !launch<before>(nodes[0], nodes[1])) return 3;
  Eigen::Matrix2d matrix;
  matrix << 1, 2, 3, 4;
  auto transposed = matrix.transpose();
  if (launch<corner<decltype(transposed)>>(transposed) != 3) return 4;
  const Line line;
  if (launch<&Model::at>(static_cast<const Model&>(line), 2.0) != 6) return 5;
  if (inlay::deviceName() != "cpu") return 0;  // only there is the host's memory also the device's
  Table table;
  inlay::Resident resident(table);
  launch<second>(resident);
  auto wrapped = inlay::Buffer<double>::wrap(table.values.data(), 3);
  launch<setSecond>(wrapped);
  return launch<second>(resident) != 7 ? 6 : 0;
}
