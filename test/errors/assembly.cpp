// The host's assembly means nothing on the device.
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe() { asm volatile("nop"); }  // error: assembly code cannot run on the device
