// The host cannot tell whether a union holds its pointer.
#include <inlay/inlay.hpp>

union Slot {
  long number;
  const int* pointer;
};

// error: 'probe.slot' holds pointers or containers in a union
INLAY_ENTRY_POINT int probe(const Slot& slot) { return *slot.pointer; }
