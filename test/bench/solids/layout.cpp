#include "solids/layout.hpp"

#include <stdexcept>

#include "programs/solids.hpp"

namespace bench::solids {
namespace {

struct Described {
  Node node;
  std::vector<SolidPtr> parts = {};
};

Described describe(const Solid& solid) {
  if (const auto* ball = dynamic_cast<const Ball*>(&solid)) return {{Kind::Ball, ball->radius}};
  if (const auto* cube = dynamic_cast<const Cube*>(&solid)) return {{Kind::Cube, cube->half}};
  if (const auto* joined = dynamic_cast<const Joined*>(&solid))
    return {{Kind::Joined}, {joined->a, joined->b}};
  if (const auto* carved = dynamic_cast<const Carved*>(&solid))
    return {{Kind::Carved}, {carved->a, carved->b}};
  if (const auto* moved = dynamic_cast<const Moved*>(&solid)) {
    return {{.kind = Kind::Moved, .offset = {moved->by.x, moved->by.y, moved->by.z}}, {moved->inner}};
  }
  const auto& turned = dynamic_cast<const Turned&>(solid);
  return {{.kind = Kind::Turned, .cosine = turned.c, .sine = turned.s}, {turned.inner}};
}

/// The node, with a transform that does the outer one first.
Node within(const Node& outer, const Node& node) {
  const Float3 axis = Float3{outer.cosine, 0, outer.sine}.turned(node.cosine, node.sine);
  return {node.kind, node.size, axis.x, axis.z, outer.offset.turned(node.cosine, node.sine) + node.offset};
}

/// `waiting` distances are on the stack.
void add(Layout& layout, const Solid& solid, const Node& outer, int waiting) {
  if (waiting == kStackSize) throw std::runtime_error("the sculpture is too deep for the baselines' stack");
  const auto [node, parts] = describe(solid);
  const Node placed = within(outer, node);
  for (const SolidPtr& part : parts) add(layout, *part, placed, waiting++);
  layout.tree.push_back(node);
  if (node.kind != Kind::Moved && node.kind != Kind::Turned) layout.program.push_back(placed);
}

Layout makeLayout() {
  Layout result;
  add(result, *sculpture(kLevels), {Kind::Moved}, 0);
  return result;
}

}  // namespace

const Layout& layout() {
  static const Layout kLayout = makeLayout();
  return kLayout;
}

}  // namespace bench::solids
