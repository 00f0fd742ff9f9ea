// A destructor's body runs before its members and bases die, even if it returns early.
#include <inlay/inlay.hpp>

#include "tracer.hpp"

struct Base {
  Tracer tracer{1};
  ~Base() { mark(10); }
};

struct Derived : Base {
  Tracer member;
  explicit Derived(int id) : member(id) {}
  Derived() : Derived(7) { mark(70); }
  ~Derived() {
    if (member.id == 2) return;
    mark(20);
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  {
    Derived early(2);
  }
  Derived grid[2][1];
  out[0] = grid[1][0].member.id;
}
