// A variant is assigned, tested and visited with no indirect call.
#include <inlay/inlay.hpp>

#include <variant>

struct Circle {
  int radius;
};
struct Rectangle {
  int width, height;
};
using Shape = std::variant<std::monostate, Circle, Rectangle>;

struct Area {
  int operator()(std::monostate) const { return -1; }
  int operator()(const Circle& c) const { return 3 * c.radius * c.radius; }
  int operator()(const Rectangle& r) const { return r.width * r.height; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Shape shapes[3] = {{}, Circle{2}, Rectangle{3, 5}};
  for (int i = 0; i < 3; ++i) out[i] = std::visit(Area{}, shapes[i]);
  shapes[0] = shapes[2];
  std::get<Rectangle>(shapes[0]).width = 10;
  shapes[2].emplace<Circle>(Circle{7});
  if (const auto* circle = std::get_if<Circle>(&shapes[2])) out[3] = circle->radius;
  out[4] = shapes[0].index() + 10 * std::holds_alternative<Circle>(shapes[1]);
  std::variant<int, double> number = 2.5;
  std::visit([&](auto& v) { v *= std::visit(Area{}, shapes[0]); }, number);
  out[5] = std::get<1>(number);
}
