// The pointer's target is uploaded apart from the object that it lies in.
#include <inlay/inlay.hpp>

struct Small {
  int local[4];
  int* data = local;
};

INLAY_ENTRY_POINT bool probe(const Small& small) {
  return small.data == small.local;  // error: compares the address of 'Small::local'
}
