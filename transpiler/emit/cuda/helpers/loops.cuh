// The CPU device defines the loops' macros first, in its own way.
// clang-format off
//: INLAY_FOR inlay_wide_index
#ifndef INLAY_FOR  // a grid-stride loop
#define INLAY_FOR(T, i, n) \
  for (T i = (T)blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += (T)gridDim.x * blockDim.x)
#endif

//: INLAY_FOR inlay_narrow_index
#ifndef INLAY_FOR  // a grid-stride loop whose index stops at n, so that it cannot overflow
#define INLAY_FOR(T, i, n)                                        \
  for (T i = (T)(blockIdx.x * blockDim.x + threadIdx.x); i < (n); \
       i = (n) - i > (T)(gridDim.x * blockDim.x) ? i + (T)(gridDim.x * blockDim.x) : (n))
#endif

//: INLAY_FOR_IN_STEP
#ifndef INLAY_FOR_IN_STEP  // lets a CPU run neighbours together; `enters` is their inner loop's first test
#define INLAY_FOR_IN_STEP(T, i, n, enters) INLAY_FOR(T, i, n)
#endif

//: INLAY_FOR_ABREAST
#ifndef INLAY_FOR_ABREAST  // lets a CPU run a vector of neighbours together; `enters` is their inner loop's first test
#define INLAY_FOR_ABREAST(T, i, n, enters) INLAY_FOR(T, i, n)
#endif

//: INLAY_FOR_RUNS
#ifndef INLAY_FOR_RUNS  // a grid-stride loop over all lanes of each run's tile, and the test for those of the run
#define INLAY_FOR_RUNS(T, k, n) INLAY_FOR(T, inlay_at, (n) * 256) if (const T k = inlay_at / 256; true)
#define INLAY_FOR_LANES(T, lane, end, first) if (const T lane = inlay_at % 256; lane >= (first) && lane < (end))
#endif

//: INLAY_FOR_2D
#ifndef INLAY_FOR_2D  // a grid-stride loop in both dimensions, whose unsigned tests survive overflow
#define INLAY_FIRST(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)
#define INLAY_FOR_2D(T, row, rows, column, columns)                                          \
  if (T row = INLAY_FIRST(y), column = INLAY_FIRST(x); row < (rows) && column < (columns))   \
    for (; row + 0u < (T)(rows) + 0u;                                                        \
         (column += gridDim.x * blockDim.x) + 0u < (T)(columns) + 0u                         \
             ? void()                                                                        \
             : void((column = INLAY_FIRST(x), row += gridDim.y * blockDim.y)))
#endif

//: INLAY_FOR_2D_IN_STEP
#ifndef INLAY_FOR_2D_IN_STEP  // lets a CPU run neighbours' inner loops together
#define INLAY_FOR_2D_IN_STEP(T, y, height, x, width, enters) INLAY_FOR_2D(T, y, height, x, width)
#endif

//: INLAY_FOR_CELLS
#ifndef INLAY_FOR_CELLS  // a grid-stride loop over the cells, row by row, that divides only as it starts
template <class T>
struct inlay_cell {
  __device__ inlay_cell(T rows, T columns) : rows(columns > 0 ? rows : 0), columns(columns) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    const unsigned width = columns > 0 && columns <= T(threads) ? unsigned(columns) : ~0u;
    row = thread / width, column = thread % width, down = threads / width, across = threads % width;
  }

  __device__ void advance() {
    const bool wraps = column >= columns - across;
    column += wraps ? across - columns : across;
    row = rows - row > down + wraps ? row + down + wraps : rows;
  }

  T rows, columns, row, column, down, across;
};
#define INLAY_FOR_CELLS(T, y, height, x, width)                                           \
  for (inlay_cell<T> inlay_at((height), (width)); inlay_at.row < inlay_at.rows; inlay_at.advance()) \
    if ([[maybe_unused]] T y = inlay_at.row, x = inlay_at.column; true)
#endif

//: INLAY_FOR_CELLS_IN_STEP
#ifndef INLAY_FOR_CELLS_IN_STEP  // lets a CPU run neighbours' inner loops together
#define INLAY_FOR_CELLS_IN_STEP(T, y, height, x, width, enters) INLAY_FOR_CELLS(T, y, height, x, width)
#endif

//: INLAY_RESTRICT
#ifndef INLAY_RESTRICT  // define it as __restrict__ if no written array overlaps another, as a launch does
#define INLAY_RESTRICT
#endif
// clang-format on
