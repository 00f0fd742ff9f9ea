// Casts down, across and through a virtual base, from a pointer that may hold any of the classes.
#include <inlay/inlay.hpp>

struct Root {
  virtual int id() const { return root; }
  int root = 1;
};

struct Tagged {
  virtual int tag() const { return mark; }
  short mark = 7;
};

struct Left : virtual Root {
  int id() const override { return left + root; }
  int left = 20;
};

struct Right : Tagged, virtual Root {
  int tag() const override { return id() + mark; }
};

struct Both : Left, Right {
  int both = 300;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Root root;
  Left left;
  Right right;
  Both both;
  Root* all[] = {&root, &left, &right, &both, nullptr};
  for (int i = 0; i < 5; ++i) {
    if (all[i]) all[i]->root += i;
    Tagged* tagged = dynamic_cast<Tagged*>(all[i]);
    Left* asLeft = dynamic_cast<Left*>(all[i]);
    if (tagged) tagged->mark += i;
    out[5 * i] = tagged ? tagged->tag() : -1;
    out[5 * i + 1] = asLeft ? asLeft->left + asLeft->id() : -1;
    out[5 * i + 2] = (dynamic_cast<Root*>(tagged) == all[i]) + 2 * (asLeft == &both);
    out[5 * i + 3] = tagged && asLeft ? static_cast<Both*>(tagged)->both : -1;
    out[5 * i + 4] = tagged ? static_cast<Right*>(tagged)->root : -1;
  }
}
