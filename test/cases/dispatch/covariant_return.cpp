// A covariant result is converted to the base that the caller's static type promises.
#include <inlay/inlay.hpp>

struct Padding {
  long long filler = -1;
};
struct Part {
  int weight = 3;
};
struct Engine : Padding, Part {
  int power = 90;
};

struct Machine {
  virtual ~Machine() = default;
  virtual Part* part(bool present) = 0;
  virtual Machine& self() = 0;
  virtual int wheels() const { return 0; }
};

struct Car : Machine {
  Engine* part(bool present) override { return present ? &engine : nullptr; }
  Car& self() override { return *this; }
  int wheels() const override { return 4; }
  Engine engine;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Car car;
  Machine& machine = car;
  machine.part(true)->weight += 4;
  out[0] = car.self().part(true)->power + car.engine.weight;
  out[1] = machine.part(false) == nullptr;
  out[2] = machine.self().self().wheels();
}
