#include "declarations.hpp"
#include "gravity.hpp"

#ifdef FROM_TARGET
#error "read with the flags of the program"
#endif

int fromLibrary() { return FROM_LIBRARY * kGravity; }
