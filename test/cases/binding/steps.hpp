// An interface with several implementations, so that only a binding can choose.
#pragma once

struct Step {
  virtual ~Step() = default;
  virtual int apply(int x) const = 0;
};

struct AddTen : Step {
  int apply(int x) const override { return x + 10; }
};

struct Triple : Step {
  int apply(int x) const override { return x * 3; }
};

struct Absolute : Step {
  int apply(int x) const override {
    if (x < 0) return -x;
    return x;
  }
};
