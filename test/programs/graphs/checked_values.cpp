// A launch checks what the configuration fixes, however the kernel gets at it.
#include <inlay/runtime.hpp>

#include <cmath>

struct Weight {
  virtual ~Weight() = default;
  virtual int of() const { return 2; }
};

struct Slot {
  const Weight* spare;
};

struct Rack {
  Slot slot;
};

INLAY_ENTRY_POINT int spareOfCopy(const Rack& rack) {
  const Rack copy = rack;
  return copy.slot.spare != nullptr ? copy.slot.spare->of() : -1;
}

struct Samples {
  enum : unsigned char { kCount = 3 };
  const int* values;
};

INLAY_ENTRY_POINT int signedLast(const Samples& samples, double zero) {
  return (std::signbit(zero) ? -1 : 1) * samples.values[Samples::kCount - 1];
}

int main() {
  const Weight weight;
  if (inlay::launch<spareOfCopy>(Rack{{nullptr}}) != -1) return 1;
  if (inlay::launch<spareOfCopy>(Rack{{&weight}}) != 2) return 2;
  const int values[] = {1, 2, 3};
  return inlay::launch<signedLast>(Samples{values}, -0.0) == -3 ? 0 : 3;
}
