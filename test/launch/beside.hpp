// Included by a source whose glue is a copy in another folder.
#pragma once

#include "inlay/runtime.hpp"

struct AddTo {
  int amount;
  int operator()(int x) const { return x + amount; }
};

/// A named functor works in a header, where a capturing lambda does not.
template <class Range>
void addInHeader(Range& values, int amount) {
  inlay::map(values, AddTo{amount});
}
