// A bit-field that lies at different offsets in the classes of a set.
#include <inlay/inlay.hpp>

struct Flags {
  virtual int get() const { return on + 2 * level; }
  unsigned on : 1 = 1;
  int level : 5 = -3;
};

struct Other {
  virtual int other() const { return value; }
  int value = 7;
};

struct Second : Other, Flags {};

INLAY_ENTRY_POINT void probe(long long* out) {
  Flags first;
  Second second;
  for (int i = 0; i < 4; ++i) {
    Flags* flags = i % 2 == 0 ? &first : &second;
    flags->level += i;
    flags->on = i / 2;
    out[i] = flags->get();
  }
}
