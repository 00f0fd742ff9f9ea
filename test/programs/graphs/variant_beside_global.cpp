// A variant that binds another interface leaves a global and an argument in the same set.
#include <inlay/runtime.hpp>

struct Scale {
  virtual ~Scale() = default;
  virtual int factor() const = 0;
};
struct Double : Scale {
  int factor() const override { return 2; }
};
struct Triple : Scale {
  int factor() const override { return 3; }
};

struct Term {
  virtual ~Term() = default;
  virtual int value() const = 0;
};
struct Table : Term {
  static const int kCount = 3;  // has no definition, and so no address
  int value() const override { return values[kCount - 1]; }
  const int* values = nullptr;
};
struct Negation : Term {
  int value() const override { return -inner->value(); }
  const Term* inner = nullptr;
};

const Term* favourite = nullptr;

INLAY_ENTRY_POINT int rate(const Term& term, const Scale& scale) {
  return scale.factor() * term.value() + (favourite == &term ? 1000 : favourite->value());
}

int main() {
  const int values[] = {5, 6, 7};
  Table table;
  table.values = values;
  Negation negation;
  negation.inner = &table;
  favourite = &negation;
  const auto agrees = [](const Term& term, const Scale& scale) {
    return inlay::launch<rate>(term, scale) == rate(term, scale);
  };
  return agrees(negation, Double()) && agrees(negation, Triple()) && agrees(table, Triple()) ? 0 : 1;
}
