// The loop macros, in forms that suit a CPU. They rely on grids that the runtime has chosen, so a standalone
// kernel keeps those of its .cu.
#ifndef INLAY_STANDALONE

// A thread's iterations, as ranges. That is one contiguous range, because a strided loop does not vectorise,
// unless the kernel can tell: then they are those of CUDA's grid-stride loop, one at a time.
template <class T>
struct inlay_iterations {
  explicit inlay_iterations(T n) : count(n > 0 ? n : 0), threads(T(gridDim.x * blockDim.x)) {
    const T thread = T(blockIdx.x * blockDim.x + threadIdx.x);
    asm volatile("" ::"r"(inlay_core()));  // so that the loop need not ask
    if (inlay_current->strided) {
      begin = thread;
      end = thread < count ? thread + 1 : thread;
    } else {
      const T extra = count % threads;
      begin = count / threads * thread + (thread < extra ? thread : extra);
      end = begin + count / threads + (thread < extra);
    }
  }

  void next() {
    if (inlay_current->strided && begin < count && count - begin > threads) {
      begin += threads;
      end = begin + 1;
    } else {
      begin = end;
    }
  }

  T count, threads, begin, end;
};

#define INLAY_FOR(T, i, n)                                                                            \
  for (inlay_iterations<T> inlay_range((n)); inlay_range.begin < inlay_range.end; inlay_range.next()) \
    for (T inlay_end = inlay_range.end, i = inlay_range.begin; i < inlay_end; ++i)

#define INLAY_FOR_RUNS INLAY_FOR
#define INLAY_FOR_LANES(T, lane, end, first) \
  _Pragma("GCC ivdep") for (size_t inlay_last = (end), lane = (first); lane < inlay_last; ++lane)

// The same ranges of cells, cut at the ends of rows.
template <class T>
struct inlay_rows {
  inlay_rows(T rows, T columns, bool isInStep = false)
      : cells(rows > 0 && columns > 0 ? size_t(rows) * columns : 0),
        keepsOrder(isInStep && cells.threads == 1),
        columns(columns) {}

  bool next() {
    if (at == cells.end) cells.next(), at = cells.begin;
    if (at >= cells.end) return false;
    row = T(at / columns);
    begin = T(at % columns);
    end = cells.end - at < size_t(columns - begin) ? begin + T(cells.end - at) : columns;
    if (keepsOrder) end = begin + 1;
    at += end - begin;
    return true;
  }

  inlay_iterations<size_t> cells;
  size_t at = cells.begin;
  bool keepsOrder;  // as a single thread does
  T columns, row, begin, end;
};

#define INLAY_FOR_2D(T, y, height, x, width)                              \
  for (inlay_rows<T> inlay_range((height), (width)); inlay_range.next();) \
    for (T y = inlay_range.row, inlay_end = inlay_range.end, x = inlay_range.begin; x < inlay_end; ++x)

#define INLAY_FOR_CELLS INLAY_FOR_2D

// The compiler vectorises such loops by itself. `verify` takes a GPU's way.
#ifndef INLAY_WATCHED
#define INLAY_USES_PACKS false
#endif

// GCC vectorises a loop round another only if that is surely entered, so unrolling makes a copy in which it
// is. The narrowest type decides how many iterations go together: counting in bytes makes that four vectors
// of floats, which hide each other's latency.
static thread_local unsigned char inlay_counts[256];
// clang-format off
#define INLAY_FOR_ABREAST(T, i, n, enters)                            \
  _Pragma("GCC unroll 2")                                             \
  for (int inlay_copy = 0; inlay_copy < 2; ++inlay_copy)              \
    if (bool(enters) == bool(inlay_copy))                             \
      for (inlay_batches<T> inlay_batch((n)); inlay_batch.next();)    \
        _Pragma("omp simd")                                           \
        for (T i = inlay_batch.begin; i < inlay_batch.end; ++i)
#define INLAY_FOR_IN_STEP(T, i, n, enters) \
  INLAY_FOR_ABREAST(T, i, n, enters) if (++inlay_counts[i - inlay_batch.begin]; true)

// A row is too short for four vectors at a time: what is left of it would run as scalars.
#define INLAY_FOR_2D_IN_STEP(T, y, height, x, width, enters)                          \
  _Pragma("GCC unroll 2")                                                             \
  for (int inlay_copy = 0; inlay_copy < 2; ++inlay_copy)                              \
    if (bool(enters) == bool(inlay_copy))                                             \
      for (inlay_rows<T> inlay_batch((height), (width), true); inlay_batch.next();)   \
        if ([[maybe_unused]] const T y = inlay_batch.row; true)                       \
          _Pragma("omp simd")                                                         \
          for (T x = inlay_batch.begin; x < inlay_batch.end; ++x)
// clang-format on
#define INLAY_FOR_CELLS_IN_STEP INLAY_FOR_2D_IN_STEP

// A thread's range, in pieces that inlay_counts can hold.
template <class T>
struct inlay_batches {
  explicit inlay_batches(T n) : range(n) {}

  bool next() {
    if (end >= range.end) return false;
    begin = end;
    const T most = range.threads == 1 ? 1 : T(sizeof(inlay_counts));  // a single thread keeps the order
    end = range.end - begin > most ? begin + most : range.end;
    return true;
  }

  inlay_iterations<T> range;
  T begin, end = range.begin;
};

// One thread folds a chunk by itself.
#define INLAY_LANES 1u
// A fold takes so many instructions for each line of the cache that the core would not ask for the next in
// time.
#define INLAY_READ_AHEAD(place) __builtin_prefetch(static_cast<const char*>(place) + 2048)

#endif
