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

//: inlay_forget
// An iteration's copies of `per_thread` members lie in a heap of their own, after a hash table of 64 chains.
struct alignas(16) inlay_copy {
  const void* original;
  unsigned next;  // like all places here, in units of this struct
};

template <size_t bytes>
__device__ inline void inlay_forget(unsigned char (&copies)[bytes]) {
  unsigned* const words = reinterpret_cast<unsigned*>(copies);
  words[0] = 17;  // where the free room starts
  for (unsigned chain = 0; chain < 64; ++chain) words[4 + chain] = 0;
}

//: inlay_room
template <int site, size_t bytes>
__device__ inline unsigned inlay_room(unsigned char (&copies)[bytes], size_t size, size_t alignment) {
  unsigned& end = *reinterpret_cast<unsigned*>(copies);
  const unsigned start =
      end + (alignment > 16 ? unsigned(-size_t(copies + 16 * (end + 1)) % alignment / 16) : 0);
  if (size > bytes || start + 1 + (size + 15) / 16 > bytes / 16) INLAY_FAIL(site);
  end = start + 1 + unsigned(size + 15) / 16;
  return start;
}

//: inlay_own
// Makes the copy, unless there is one.
template <int site, class T, size_t bytes>
__device__ inline T& inlay_own(T& original, unsigned char (&copies)[bytes]) {
  inlay_copy* const all = reinterpret_cast<inlay_copy*>(copies);
  unsigned& chain =
      reinterpret_cast<unsigned*>(copies)[4 + (unsigned(size_t(&original)) * 0x9E3779B1u >> 26)];
  unsigned at = chain;
  while (at != 0 && all[at].original != &original) at = all[at].next;
  if (at == 0) {
    at = inlay_room<site>(copies, sizeof(T), alignof(T));
    all[at] = {&original, chain};
    chain = at;
    memcpy(static_cast<void*>(all + at + 1), &original, sizeof(T));
  }
  return *reinterpret_cast<T*>(all + at + 1);
}

//: inlay_own_vector
// The elements get a header as the heap's do, so that the vector may grow.
template <int site, class T, size_t bytes>
__device__ inline T& inlay_own_vector(T& original, unsigned char (&copies)[bytes]) {
  T& own = inlay_own<site>(original, copies);
  if (own.data == nullptr || own.data != original.data) return own;
  const size_t size = own.size * sizeof(*own.data);
  inlay_piece* const piece =
      reinterpret_cast<inlay_piece*>(copies) + inlay_room<site>(copies, size, alignof(decltype(*own.data)));
  *piece = {0, inlay_piece::kUsed, own.size};
  memcpy(static_cast<void*>(piece + 1), own.data, size);
  const void* const elements = piece + 1;
  memcpy(const_cast<void*>(static_cast<const void*>(&own.data)), &elements, sizeof(elements));
  return own;
}
