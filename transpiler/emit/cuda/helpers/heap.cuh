//: inlay_piece
// A thread's heap is a row of pieces, each behind one of these. The first is empty, and holds where the row
// ends.
struct alignas(16) inlay_piece {
  enum : unsigned { kFree = 0, kUsed = 0x600db10c };
  unsigned size;  // in units of this struct, which counts too
  unsigned state;
  size_t count;  // of the elements
};

// Through these the CPU device tells its compiler that arrays from the heap do not overlap.
#ifndef INLAY_FRESH
#define INLAY_FRESH(elements, count) (elements)
#define INLAY_STALE(piece) (piece)
#endif

//: inlay_clear
template <size_t bytes>
__device__ inline void inlay_clear(unsigned char (&heap)[bytes]) {
  *reinterpret_cast<inlay_piece*>(heap) = {1, 1, 0};
}

//: inlay_site
// Notes the line that calls into a library, whose own allocations have 0 for their site.
template <int site, size_t bytes>
__device__ inline auto& inlay_site(unsigned char (&heap)[bytes]) {
  reinterpret_cast<inlay_piece*>(heap)->state = site;
  return heap;
}

//: inlay_place
// For an allocation that has room to itself.
template <class T, size_t bytes>
__device__ inline T* inlay_place(unsigned char (&room)[bytes], size_t count) {
  inlay_piece* const piece = reinterpret_cast<inlay_piece*>(room);
  *piece = {0, inlay_piece::kUsed, count};
  return reinterpret_cast<T*>(piece + 1);
}

//: inlay_allocate
__device__ int inlay_full_at;  // INLAY_FAIL cannot take a local

// Takes the first run of free pieces that is long enough, or else room at the end.
template <int site, class T, size_t bytes>
__device__ inline T* inlay_allocate(unsigned char (&heap)[bytes], size_t count,
                                    size_t alignment = alignof(T)) {
  inlay_piece* const pieces = reinterpret_cast<inlay_piece*>(heap);
  const unsigned size = 1 + unsigned(count <= bytes / sizeof(T) ? (count * sizeof(T) + 15) / 16 : bytes);
  const unsigned end = pieces[0].size;
  for (unsigned first = 1, next = 1;;) {
    while (next < end && pieces[next].state == inlay_piece::kFree) next += pieces[next].size;
    const unsigned start =
        first + (alignment > 16 ? unsigned(-size_t(pieces + first + 1) % alignment / 16) : 0);
    if (next < end && start + size > next) {
      first = next += pieces[next].size;
      continue;
    }
    if (start + size > bytes / 16) {
      inlay_full_at = site != 0 ? site : int(pieces[0].state);
      INLAY_FAIL(inlay_full_at);
    }
    if (start != first) pieces[first] = {start - first, inlay_piece::kFree, 0};
    if (next == end) pieces[0].size = start + size;
    if (next < end && start + size < next)
      pieces[start + size] = {next - start - size, inlay_piece::kFree, 0};
    pieces[start] = {size, inlay_piece::kUsed, count};
    return reinterpret_cast<T*>(INLAY_FRESH(pieces + start + 1, count));
  }
}

//: inlay_count
__device__ inline size_t inlay_count(const void* elements) {
  return static_cast<const inlay_piece*>(elements)[-1].count;
}

//: inlay_release
template <int site>
__device__ inline void inlay_release(const void* elements) {
  if (elements == nullptr) return;
  inlay_piece& piece = static_cast<inlay_piece*>(const_cast<void*>(elements))[-1];
  if (size_t(elements) % 16 != 0 || piece.state != inlay_piece::kUsed) INLAY_FAIL(site);
  INLAY_STALE(&piece)->state = inlay_piece::kFree;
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
  if (old == nullptr) return moved;
  memcpy(moved, old, size < inlay_count(old) ? size : inlay_count(old));
  INLAY_STALE(static_cast<inlay_piece*>(const_cast<void*>(old)) - 1)->state = inlay_piece::kFree;
  return moved;
}
