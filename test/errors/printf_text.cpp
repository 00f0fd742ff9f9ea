// The host formats the text after the kernel has ended.
#include <inlay/inlay.hpp>

#include <cstdio>

INLAY_ENTRY_POINT int probe(int n) {
  n > 0 && std::printf("100%%n\n");
  std::printf("%d%n", n, &n);   // error: printf has no %n
  return std::printf("text");  // error: the number of characters that printf writes
}
