// Arrays and members of one polymorphic class, and such an object returned by value.
#include <inlay/inlay.hpp>

struct Force {
  virtual ~Force() = default;
  virtual int at(int x) const = 0;
};

struct Spring : Force {
  explicit Spring(int k) : k(k) {}
  int at(int x) const override { return -k * x; }
  int k;
};

struct Rig {
  int offset;
  Spring springs[2];
};

Spring stiffer(const Spring& s) { return Spring(s.k * 10); }
int work(const Force& f) { return f.at(1) + f.at(2); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Rig rig{1, {Spring(2), Spring(3)}};
  const Force* best = &rig.springs[0];
  for (const Force& f : rig.springs) {
    if (work(f) < work(*best)) best = &f;
  }
  out[0] = best->at(rig.offset);
  out[1] = work(stiffer(rig.springs[0]));
}
