// A module has 64 KiB of constant memory.
#include <inlay/inlay.hpp>

INLAY_CONSTANT_MEMORY int table[16385];  // error: 'table' does not fit in constant memory

INLAY_ENTRY_POINT int probe(int i) { return table[i]; }
