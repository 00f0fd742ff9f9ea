// Device code depends on the host compiler's version, through a macro.
#include <inlay/runtime.hpp>
#include <cstdio>
#define GCC_VERSION (__GNUC__ * 10000 + __GNUC_MINOR__ * 100)
INLAY_ENTRY_POINT int which() {
#if GCC_VERSION >= 80000
  return 1;
#else
  return 2;
#endif
}
int main() {
  int call = which(), launch = inlay::launch<which>();
  std::printf("call %d, launch %d\n", call, launch);
  return call != launch;
}
