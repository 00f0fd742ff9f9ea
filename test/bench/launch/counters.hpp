// Linking counters.cpp makes a program count its allocations, the runtime's among them.
#pragma once

namespace bench::launch {

/// Calls of operator new.
long heapAllocations();

/// Calls of the driver's allocating functions, if dlsym found them, as it does for the runtime.
long deviceAllocations();

}  // namespace bench::launch
