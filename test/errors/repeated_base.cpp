// One pointer cannot choose between the two copies of a base.
#include <inlay/inlay.hpp>

struct Counter {
  int count = 0;
  virtual int step() const { return 1; }
};

struct Slow : Counter {};
struct Fast : Counter {};
struct Both : Slow, Fast {};

INLAY_ENTRY_POINT int probe(bool isFast) {
  Both both;
  Counter* counter = static_cast<Slow*>(&both);
  if (isFast) counter = static_cast<Fast*>(&both);  // error: two bases of one class within 'Both'
  return counter->count;
}
