// The hand-written interpreter of a solid's program. A warp's threads all take the same way through it.
#pragma once

#include "solids/flat.hpp"

namespace bench::solids {

struct Interpreter {
  __device__ float operator()(Float3 point) const {
    float top = 0;
    float below[kStackSize];
    int waiting = 0;
    for (int i = 0; i < length; ++i) {
      const Node node = program[i];
      if (node.isLeaf()) {
        below[waiting++] = top;
        top = toLeaf(node, point);
      } else {
        top = combine(node.kind, below[--waiting], top);
      }
    }
    return top;
  }

  const Node* program;
  int length;
};

}  // namespace bench::solids
