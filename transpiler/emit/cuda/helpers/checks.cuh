//: inlay_number
template <int site, class T>
__device__ inline T inlay_number(T value) {
  if (value != value) INLAY_FAIL(site);
  return value;
}

//: INLAY_FENCE
#ifndef INLAY_FENCE  // orders a thread's accesses to memory, as other threads see them
#define INLAY_FENCE() __threadfence()
#endif

//: INLAY_CORE
#ifndef INLAY_CORE  // the number of the CPU device's core, which also starts to fetch `place`
#define INLAY_CORE(place) 0
#endif

//: inlay_begin inlay_next_loop inlay_checked
// The check that iterations do not conflict. Each grain of a checked array has a stamp: the loop and the
// iteration that first used it, and how. Without inlay's runtime, which fills in the table, nothing is
// checked.
struct inlay_stamped {
  size_t begin, size;
  size_t firstGrain;
};

struct inlay_checks {
  unsigned long long loop;  // stamps of other loops count for nothing
  unsigned long long* stamps;
  unsigned* sharers;  // for each stamp, one of the other iterations that it is shared with
  size_t stampCount;
  // A kernel that only stores may first have a bit for each grain instead. If it sets one twice, it is run
  // again.
  unsigned* marks;
  size_t marksOfCore;  // in words, if each core has its own; 0 on a GPU
  size_t isMarkedTwice;
  const inlay_stamped* arrays;  // in the order of their addresses
  size_t arrayCount;
  struct {
    unsigned long long site;
    size_t address, iteration, other, columns;
    const unsigned* sharer;  // in the place of `other`
  } conflict;
};

__constant__ inlay_checks* inlay_checked;
__shared__ size_t inlay_columns;

INLAY_SAME_ON_CORE __device__ inline unsigned long long& inlay_own_stamp() {
#ifdef INLAY_CPU_DEVICE  // where the threads of a block run one after another
  __shared__ unsigned long long stamp;
  return stamp;
#else
  __shared__ unsigned long long stamps[1024];
  return stamps[threadIdx.y * blockDim.x + threadIdx.x];
#endif
}

__device__ inline void inlay_begin(size_t row, size_t column = 0, size_t columns = 0) {
  if (inlay_checked == nullptr || inlay_checked->marks != nullptr) return;
  const size_t iteration = columns != 0 ? row * columns + column : row;
  inlay_own_stamp() = inlay_checked->loop << 44 | iteration << 4;
  inlay_columns = columns;
}

__device__ inline void inlay_next_loop() {
  if (inlay_checked == nullptr || ++inlay_checked->loop < 1 << 20) return;
  for (size_t i = 0; i < inlay_checked->stampCount; ++i) inlay_checked->stamps[i] = 0;
  inlay_checked->loop = 1;
}

// The last array that starts at or before `place`, or else the first.
__device__ inline const inlay_stamped* inlay_array_at(const inlay_checks* checks,
                                                      const volatile void* place) {
  const inlay_stamped* array = checks != nullptr ? checks->arrays : nullptr;
  for (size_t count = checks != nullptr ? checks->arrayCount : 0; count > 1; count -= count / 2)
    array += array[count / 2].begin <= size_t(place) ? count / 2 : 0;
  return array;
}

//: inlay_offer_zero
// +0 and -0 are equal, so the order decides which is left as a minimum or maximum. The stamp ranks the zero
// that is there: first those that `takesTie`, the latest first; then what the loop started with; then the
// earliest.
template <int grain, inlay_op op, bool takesTie = false, class T>
__device__ inline void inlay_offer_zero(T& place, T zero) {
  const T now = *static_cast<volatile T*>(&place);
  if (now != 0 && inlay_combine<op>(now, zero) != 0) return;
  const auto offer = [&](bool wins) {
    return inlay_exchange(&place,
                          [=](T old) { return old == 0 && wins ? zero : inlay_combine<op>(old, zero); });
  };
  const inlay_stamped* array = inlay_array_at(inlay_checked, &place);
  if (array == nullptr || size_t(&place) - array->begin >= array->size) return void(offer(takesTie));
  enum : unsigned long long { kBusy = 1, kAtStart = 1ull << 42, kTakesTie = 1ull << 43 };
  unsigned long long* stamp =
      &inlay_checked->stamps[array->firstGrain + (size_t(&place) - array->begin) / grain];
  const unsigned long long loop = inlay_checked->loop << 44;
  const unsigned long long iteration = (inlay_own_stamp() - loop) >> 3;
  const unsigned long long rank = loop + (takesTie ? kTakesTie + iteration : kAtStart - 2 - iteration);
  for (;;) {
    const unsigned long long seen = *static_cast<volatile unsigned long long*>(stamp);
    if (seen >= rank + (takesTie ? 2 : 0)) return;
    if ((seen & kBusy) != 0 || atomicCAS(stamp, seen, rank + kBusy) != seen) continue;
    INLAY_FENCE();
    const bool wins = takesTie || seen >= loop;
    const bool wasZero = offer(wins) == 0;
    INLAY_FENCE();
    *static_cast<volatile unsigned long long*>(stamp) = wasZero && !wins ? loop + kAtStart : rank;
    return;
  }
}

//: inlay_read inlay_change inlay_store inlay_touch
enum class inlay_how { read, change, store };

__device__ inline void inlay_mark(inlay_checks* checks, size_t grain, unsigned core) {
  unsigned* word = &checks->marks[checks->marksOfCore * core + grain / 32];
  const unsigned bit = 1u << grain % 32;
  if (((checks->marksOfCore != 0 ? ~(*word ^= bit) : atomicOr(word, bit)) & bit) != 0)
    checks->isMarkedTwice = 1;
}

// Stamps one grain, and stores `value` if asked to. A store of what is there already is as good as a read, or
// joins the iteration that stored it. It may join only once that store is done, hence `kBusy`.
template <int site, inlay_how how, class Word>
__device__ inline void inlay_stamp(size_t grain, Word* place, Word value) {
  enum : unsigned long long { kRead = 1, kWritten = 2, kShared = 4, kBusy = 8 };
  unsigned long long* const stamp = &inlay_checked->stamps[grain];
  const unsigned long long own = inlay_own_stamp();
  for (;;) {
    const unsigned long long seen = *static_cast<volatile unsigned long long*>(stamp);
    const unsigned long long old = seen >> 44 == own >> 44 ? seen : own;
    if (how == inlay_how::store && (old & kBusy) != 0) continue;
    if (how == inlay_how::store && (old & kWritten) != 0) INLAY_FENCE();
    const bool changes =
        how == inlay_how::store ? *static_cast<volatile Word*>(place) != value : how == inlay_how::change;
    const bool isOwn = (old & ~(kRead | kWritten)) == own;
    if (!isOwn && (changes || ((old & kWritten) != 0 && (how == inlay_how::read || (old & kRead) != 0)))) {
      if (atomicCAS(&inlay_checked->conflict.site, 0ull, site) == 0) {
        inlay_checked->conflict = {site,
                                   size_t(place),
                                   size_t(own << 20 >> 24),
                                   size_t(old << 20 >> 24),
                                   inlay_columns,
                                   old >> 4 == own >> 4 ? &inlay_checked->sharers[grain] : nullptr};
      }
      INLAY_FAIL(site);
    }
    unsigned long long next = old | (!isOwn ? kShared : old == own ? kRead : 0ull);
    if (changes) next = old | kWritten | (how == inlay_how::store && old == own ? kBusy : kRead);
    if (!isOwn && (old & kShared) == 0) inlay_checked->sharers[grain] = unsigned(own >> 4);
    if (next != seen && atomicCAS(stamp, seen, next) != seen) continue;
    if (how == inlay_how::store && changes) *static_cast<volatile Word*>(place) = value;
    if ((next & kBusy) == 0) return;
    INLAY_FENCE();
    *static_cast<volatile unsigned long long*>(stamp) = next & ~kBusy;
    return;
  }
}

template <int site, int grain, inlay_how how>
__device__ inline void inlay_touch(const volatile void* place, size_t bytes, const void* from = nullptr) {
  using Word = typename inlay_word<grain>::type;
  const unsigned core = INLAY_CORE(place);
  inlay_checks* const checks = inlay_checked;
  const inlay_stamped* array = inlay_array_at(checks, place);
  asm volatile("" ::: "memory");  // the words have another type than the code round them sees
  for (size_t offset = 0; offset < bytes; offset += grain) {
    Word* const word = reinterpret_cast<Word*>(size_t(place) + offset);
    Word value = 0;
    if (how == inlay_how::store) memcpy(&value, static_cast<const char*>(from) + offset, grain);
    if (checks != nullptr && size_t(word) - array->begin < array->size) {
      const size_t index = array->firstGrain + (size_t(word) - array->begin) / grain;
      if (how != inlay_how::store || checks->marks == nullptr) {
        inlay_stamp<site, how>(index, word, value);
        continue;
      }
      inlay_mark(checks, index, core);
    }
    if (how == inlay_how::store) *word = value;
  }
  asm volatile("" ::: "memory");
}

template <int site, int grain, class T>
__device__ inline T& inlay_read(T& place) {
  inlay_touch<site, grain, inlay_how::read>(&place, sizeof(T));
  return place;
}

template <int site, int grain, class T>
__device__ inline T& inlay_change(T& place) {
  inlay_touch<site, grain, inlay_how::change>(&place, sizeof(T));
  return place;
}

template <int site, int grain, class T, class Value>
__device__ inline T& inlay_store(T& place, Value value) {
  static_assert(sizeof(Value) == sizeof(T));
  inlay_touch<site, grain, inlay_how::store>(&place, sizeof(T), &value);
  return place;
}

//: inlay_combine_at
template <int site, int grain, inlay_op op, bool takesTie = false, class T>
__device__ inline void inlay_combine_at(T& place, T value) {
  const T old = inlay_read<site, grain>(place);
  inlay_store<site, grain>(place, takesTie && old == value ? value : inlay_combine<op>(old, value));
}

//: inlay_memcpy inlay_memset
template <int site, int grain>
__device__ inline void* inlay_memcpy(void* target, const void* source, size_t bytes) {
  inlay_touch<site, grain, inlay_how::read>(source, bytes);
  inlay_touch<site, grain, inlay_how::change>(target, bytes);
  return memcpy(target, source, bytes);
}

template <int site, int grain>
__device__ inline void* inlay_memset(void* target, int byte, size_t bytes) {
  inlay_touch<site, grain, inlay_how::change>(target, bytes);
  return memset(target, byte, bytes);
}
