// Code that asks which compiler reads it draws a warning. The error is only here for the test to expect.
#include <inlay/inlay.hpp>

#if __GNUC__ >= 5  // warning: may give the device other code than the host
#endif

int missing();

INLAY_ENTRY_POINT int probe() { return missing(); }  // error: 'missing' has no body
