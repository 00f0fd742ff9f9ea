// A visitor: both the element and the visitor are chosen at run time.
#include <inlay/inlay.hpp>

struct Circle;
struct Square;

struct Visitor {
  virtual void visit(const Circle&) = 0;
  virtual void visit(const Square&) = 0;
  int total = 0;
};

struct Figure {
  virtual void accept(Visitor& visitor) const = 0;
};

struct Circle : Figure {
  int radius = 2;
  void accept(Visitor& visitor) const override { visitor.visit(*this); }
};

struct Square : Figure {
  int side = 5;
  void accept(Visitor& visitor) const override { visitor.visit(*this); }
};

struct Area : Visitor {
  void visit(const Circle& circle) override { total += 3 * circle.radius * circle.radius; }
  void visit(const Square& square) override { total += square.side * square.side; }
};

struct Corners : Visitor {
  const Figure* last = nullptr;
  void visit(const Circle& circle) override { last = &circle; }
  void visit(const Square& square) override { total += last == &square ? 0 : 4, last = &square; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Circle circle;
  const Square square;
  Area area;
  Corners corners;
  const Figure* figures[] = {&circle, &square, &square};
  Visitor* visitors[] = {&area, &corners};
  for (int i = 0; i < 12; ++i) {
    figures[i % 3]->accept(*visitors[i / 2 % 2]);
    out[i] = area.total + 1000 * corners.total;
  }
}
