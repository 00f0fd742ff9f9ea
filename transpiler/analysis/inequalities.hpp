#pragma once

#include "ir/polynomial.hpp"

namespace inlay {

/// `value` is at least zero, or above it.
struct Inequality {
  Polynomial value;
  bool isStrict = false;

  auto operator<=>(const Inequality&) const = default;
};

/// No real numbers satisfy them all, if each product of symbols counts as one more unknown.
bool areContradictory(std::set<Inequality> all);

}  // namespace inlay
