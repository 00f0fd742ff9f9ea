//: inlay_block
// A thread's heap is a row of blocks, each behind one of these. The first is empty, and holds where the row
// ends.
struct alignas(16) inlay_block {
  enum : unsigned { kFree = 0, kUsed = 0x600db10c };
  unsigned size;  // in units of this struct, which counts too
  unsigned state;
  size_t count;  // of the elements
};

//: inlay_clear
template <size_t bytes>
__device__ inline void inlay_clear(unsigned char (&heap)[bytes]) {
  reinterpret_cast<inlay_block*>(heap)->size = 1;
}

//: inlay_place
// For an allocation that has room to itself.
template <class T, size_t bytes>
__device__ inline T* inlay_place(unsigned char (&room)[bytes], size_t count) {
  inlay_block* const block = reinterpret_cast<inlay_block*>(room);
  *block = {0, inlay_block::kUsed, count};
  return reinterpret_cast<T*>(block + 1);
}

//: inlay_allocate
// Takes the first run of free blocks that is long enough, or else room at the end.
template <int site, class T, size_t bytes>
__device__ inline T* inlay_allocate(unsigned char (&heap)[bytes], size_t count,
                                    size_t alignment = alignof(T)) {
  inlay_block* const blocks = reinterpret_cast<inlay_block*>(heap);
  if (count > bytes / sizeof(T)) INLAY_FAIL(site);
  const unsigned size = 1 + unsigned((count * sizeof(T) + 15) / 16);
  const unsigned end = blocks[0].size;
  for (unsigned first = 1, next = 1;;) {
    while (next < end && blocks[next].state == inlay_block::kFree) next += blocks[next].size;
    const unsigned start =
        first + (alignment > 16 ? unsigned(-size_t(blocks + first + 1) % alignment / 16) : 0);
    if (next < end && start + size > next) {
      first = next += blocks[next].size;
      continue;
    }
    if (start + size > bytes / 16) INLAY_FAIL(site);
    if (start != first) blocks[first] = {start - first, inlay_block::kFree, 0};
    if (next == end) blocks[0].size = start + size;
    if (next < end && start + size < next)
      blocks[start + size] = {next - start - size, inlay_block::kFree, 0};
    blocks[start] = {size, inlay_block::kUsed, count};
    return reinterpret_cast<T*>(blocks + start + 1);
  }
}

//: inlay_count
__device__ inline size_t inlay_count(const void* elements) {
  return static_cast<const inlay_block*>(elements)[-1].count;
}

//: inlay_release
template <int site>
__device__ inline void inlay_release(const void* elements) {
  if (elements == nullptr) return;
  inlay_block& block = static_cast<inlay_block*>(const_cast<void*>(elements))[-1];
  if (size_t(elements) % 16 != 0 || block.state != inlay_block::kUsed) INLAY_FAIL(site);
  block.state = inlay_block::kFree;
}

//: inlay_allocate_zeros
template <int site, class T, size_t bytes>
__device__ inline T* inlay_allocate_zeros(unsigned char (&heap)[bytes], size_t count, size_t size) {
  const size_t total = count != 0 && size != 0 && (count > bytes || size > bytes) ? bytes : count * size;
  return static_cast<T*>(memset(inlay_allocate<site, T>(heap, total), 0, total));
}

//: inlay_reallocate
template <int site, class T, size_t bytes>
__device__ inline T* inlay_reallocate(unsigned char (&heap)[bytes], const void* old, size_t size) {
  T* const moved = inlay_allocate<site, T>(heap, size);
  inlay_release<site>(old);
  if (old != nullptr) memcpy(moved, old, size < inlay_count(old) ? size : inlay_count(old));
  return moved;
}
