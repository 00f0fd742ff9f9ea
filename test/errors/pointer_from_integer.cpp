// A pointer cannot be made from an integer.
#include <inlay/inlay.hpp>

#include <cstdint>

// error: an integer cannot become a pointer
INLAY_ENTRY_POINT int probe(std::uintptr_t address) { return *reinterpret_cast<int*>(address); }
