// Double dispatch between local objects.
#include <inlay/inlay.hpp>

struct Circle;
struct Square;

struct Visitor {
  virtual ~Visitor() = default;
  virtual void visit(const Circle& circle) = 0;
  virtual void visit(const Square& square) = 0;
};

struct Shape {
  virtual ~Shape() = default;
  virtual void accept(Visitor& visitor) const = 0;
};

struct Circle : Shape {
  void accept(Visitor& visitor) const override { visitor.visit(*this); }
  int radius = 2;
};

struct Square : Shape {
  void accept(Visitor& visitor) const override { visitor.visit(*this); }
  int side = 5;
};

struct Area : Visitor {
  void visit(const Circle& circle) override { total += 3 * circle.radius * circle.radius; }
  void visit(const Square& square) override { total += square.side * square.side; }
  int total = 0;
};

void apply(const Shape& shape, Visitor& visitor) { shape.accept(visitor); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Area area;
  apply(Circle(), area);
  out[0] = area.total;
  apply(Square(), area);
  out[1] = area.total;
}
