// Arrays from one heap might overlap for all that a compiler knows, so it would load again what it has just
// stored. These hide where an array comes from, and tell it when that is over. What has a constant size may
// stay in registers.

template <class T>
__attribute__((noinline)) T* inlay_hidden(T* pointer) {
  asm volatile("" : "+r"(pointer)::"memory");
  return pointer;
}

__attribute__((noinline, malloc)) inline void* inlay_fresh(void* elements) {
  asm volatile("" : "+r"(elements)::"memory");
  return elements;
}

#define INLAY_FRESH(elements, count) (__builtin_constant_p(count) ? (elements) : inlay_fresh(elements))
#define INLAY_STALE(piece) (__builtin_constant_p((piece)->count) ? (piece) : inlay_hidden(piece))
