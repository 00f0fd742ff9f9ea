#pragma once

#include <inlay/inlay.hpp>

struct Rule {
  virtual ~Rule() = default;
  virtual int of(int n) const = 0;
};

INLAY_INTRINSIC_INCLUDE("tuned.cuh") INLAY_INTRINSIC_FUNCTION("tunedScale") int scale(int n);
INLAY_SUPPLIED_FUNCTION int formula(int n);

struct Tuned : Rule {
  int of(int n) const override { return scale(n); }
};

struct Fibonacci : Rule {
  int of(int n) const override { return n < 2 ? n : of(n - 1) + of(n - 2); }
};

struct Typed : Rule {
  int of(int n) const override { return formula(n); }
};

int apply(const Rule& rule, int n);
