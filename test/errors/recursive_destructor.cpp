// A destructor has no parameter in which to count its depth.
#include <inlay/inlay.hpp>

struct Countdown {
  int* left;
  // error: a destructor cannot be recursive
  ~Countdown() {
    if (--*left > 0) Countdown next{left};
  }
};

INLAY_ENTRY_POINT int probe(int left) {
  Countdown{&left};
  return left;
}
