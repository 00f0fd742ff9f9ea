// In a watched module the sanitizers' instrumentation calls these, in the place of their libraries.
#ifdef INLAY_WATCHED

INLAY_UNWATCHED inline void inlay_watch(inlay_event event, size_t address, size_t size) {
  const inlay_block* block = inlay_current;
  if (block == nullptr || size == 0) return;
  if (address - size_t(block->watched) < block->watchedBytes)
    block->tell(block->host, event, (void*)address, size);
  const size_t offset = address - size_t(inlay_shared_room);
  if (offset < sizeof(inlay_shared_room) && offset + size > block->sharedBytes)
    block->tell(block->host, inlay_event::beyond_shared, nullptr, offset + size);
}

struct inlay_source_place {
  const char* file;
  unsigned line;
};

#define INLAY_HOOK extern "C" INLAY_UNWATCHED __attribute__((used)) void
#define INLAY_ACCESS_HOOKS(suffix, size, ...)                                \
  INLAY_HOOK __asan_load##suffix##_noabort(size_t address, ##__VA_ARGS__) {  \
    inlay_watch(inlay_event::read, address, size);                           \
  }                                                                          \
  INLAY_HOOK __asan_store##suffix##_noabort(size_t address, ##__VA_ARGS__) { \
    inlay_watch(inlay_event::write, address, size);                          \
  }
#define INLAY_OVERFLOW_HOOK(name, ...)                                                           \
  INLAY_HOOK __ubsan_handle_##name##_overflow(void* place, __VA_ARGS__) {                        \
    const auto* source = static_cast<const inlay_source_place*>(place);                          \
    inlay_current->tell(inlay_current->host, inlay_event::overflow, source->file, source->line); \
  }

INLAY_ACCESS_HOOKS(1, 1)
INLAY_ACCESS_HOOKS(2, 2)
INLAY_ACCESS_HOOKS(4, 4)
INLAY_ACCESS_HOOKS(8, 8)
INLAY_ACCESS_HOOKS(16, 16)
INLAY_ACCESS_HOOKS(N, size, size_t size)
INLAY_OVERFLOW_HOOK(add, void*, void*)
INLAY_OVERFLOW_HOOK(sub, void*, void*)
INLAY_OVERFLOW_HOOK(mul, void*, void*)
INLAY_OVERFLOW_HOOK(divrem, void*, void*)
INLAY_OVERFLOW_HOOK(negate, void*)
INLAY_HOOK __ubsan_handle_type_mismatch_v1(void*, void*) {
  inlay_current->tell(inlay_current->host, inlay_event::misaligned, nullptr, 0);
}
INLAY_HOOK __asan_handle_no_return() {}
INLAY_HOOK __asan_before_dynamic_init(const void*) {}
INLAY_HOOK __asan_after_dynamic_init() {}

// The C library's own are not instrumented.
inline void* inlay_watched_copy(void* target, const void* source, size_t size) {
  inlay_watch(inlay_event::read, size_t(source), size);
  inlay_watch(inlay_event::write, size_t(target), size);
  return memcpy(target, source, size);
}
inline void* inlay_watched_fill(void* target, int byte, size_t size) {
  inlay_watch(inlay_event::write, size_t(target), size);
  return memset(target, byte, size);
}
#define memcpy inlay_watched_copy
#define memset inlay_watched_fill

#endif
