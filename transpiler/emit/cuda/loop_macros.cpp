#include "emit/cuda/loop_macros.hpp"

#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr std::string_view kWideLoop = R"(#ifndef INLAY_FOR  // a grid-stride loop
#define INLAY_FOR(T, i, n) \
  for (T i = (T)blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += (T)gridDim.x * blockDim.x)
#endif
)";

constexpr std::string_view kNarrowLoop =
    R"(#ifndef INLAY_FOR  // a grid-stride loop whose index stops at n, so that it cannot overflow
#define INLAY_FOR(T, i, n)                                        \
  for (T i = (T)(blockIdx.x * blockDim.x + threadIdx.x); i < (n); \
       i = (n) - i > (T)(gridDim.x * blockDim.x) ? i + (T)(gridDim.x * blockDim.x) : (n))
#endif
)";

constexpr std::string_view kCellLoop =
    R"(#ifndef INLAY_FOR_CELLS  // a grid-stride loop over the cells, row by row, that divides only as it starts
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
)";

constexpr std::string_view kTiledLoop =
    R"(#ifndef INLAY_FOR_2D  // a grid-stride loop in both dimensions, whose unsigned tests survive overflow
#define INLAY_FIRST(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)
#define INLAY_FOR_2D(T, row, rows, column, columns)                                          \
  if (T row = INLAY_FIRST(y), column = INLAY_FIRST(x); row < (rows) && column < (columns))   \
    for (; row + 0u < (T)(rows) + 0u;                                                        \
         (column += gridDim.x * blockDim.x) + 0u < (T)(columns) + 0u                         \
             ? void()                                                                        \
             : void((column = INLAY_FIRST(x), row += gridDim.y * blockDim.y)))
#endif
)";

constexpr std::string_view kLoopInStep =
    R"(#ifndef INLAY_FOR_IN_STEP  // lets a CPU run neighbours together; `enters` is their inner loop's first test
#define INLAY_FOR_IN_STEP(T, i, n, enters) INLAY_FOR(T, i, n)
#endif
)";

constexpr std::string_view kRunLoops =
    R"(#ifndef INLAY_FOR_RUNS  // a grid-stride loop over all lanes of each run's tile, and the test for those of the run
#define INLAY_FOR_RUNS(T, k, n) INLAY_FOR(T, inlay_at, (n) * 256) if (const T k = inlay_at / 256; true)
#define INLAY_FOR_LANES(T, lane, end, first) if (const T lane = inlay_at % 256; lane >= (first) && lane < (end))
#endif
)";
static_assert(glue::kLanes == 256);

constexpr std::string_view kMap =
    R"(// Sets each element of `out` to `f` of the one in `in`, with accesses of 16 bytes if both are aligned.
template <class T, class U, class F>
__device__ inline void inlay_map(Span<T> in, Span<U> out, F f) {
  constexpr size_t kCount = 16 / (sizeof(T) > sizeof(U) ? sizeof(T) : sizeof(U));
  struct alignas(kCount * sizeof(T)) From { decltype(T()) items[kCount]; };
  struct alignas(kCount * sizeof(U)) To { U items[kCount]; };
  const bool areAligned = size_t(in.data) % sizeof(From) == 0 && size_t(out.data) % sizeof(To) == 0;
  const size_t packs = areAligned ? out.size / kCount : 0;
  INLAY_FOR(size_t, i, packs) {
    const From from = reinterpret_cast<const From*>(in.data)[i];
    To to;
    for (size_t k = 0; k < kCount; ++k) to.items[k] = f(from.items[k]);
    reinterpret_cast<To*>(out.data)[i] = to;
  }
  const size_t done = packs * kCount;
  INLAY_FOR(size_t, i, out.size - done) out.data[done + i] = f(in.data[done + i]);
}
)";

/// The same in two dimensions.
std::string inStep(const std::string& macro) {
  return "#ifndef " + macro + "_IN_STEP  // lets a CPU run neighbours' inner loops together\n#define " +
         macro + "_IN_STEP(T, y, height, x, width, enters) " + macro + "(T, y, height, x, width)\n#endif\n";
}

bool mayOverflow(const Stmt* loop) {
  return loop->variable->type->count < 64 &&
         (!loop->expr->is(ExprKind::Literal) || loop->expr->integer > (1 << 30));
}

}  // namespace

std::string_view macroOf(const Stmt& loop) {
  if (loop.schedule == Schedule::InStep) return "INLAY_FOR_IN_STEP";
  if (loop.schedule == Schedule::Runs) return "INLAY_FOR_RUNS";
  if (loop.schedule == Schedule::Lanes) return "INLAY_FOR_LANES";
  if (loop.entryTest != nullptr)
    return loop.schedule == Schedule::Tiled ? "INLAY_FOR_2D_IN_STEP" : "INLAY_FOR_CELLS_IN_STEP";
  if (loop.schedule == Schedule::Tiled) return "INLAY_FOR_2D";
  return columnsOf(loop) != nullptr ? "INLAY_FOR_CELLS" : "INLAY_FOR";
}

LoopDefinitions defineLoops(const CallGraph& graph) {
  std::set<const Stmt*> loops;  // of one dimension
  std::set<const Stmt*> columns;
  std::set<Schedule> schedules;
  std::set<Schedule> inStepByRows;
  bool hasCells = false;
  for (const Function* function : graph.functions()) {
    forEachStmt(function->body, [&](const Stmt* stmt) {
      if (!stmt->is(StmtKind::ParallelFor) || columns.contains(stmt) || stmt->schedule == Schedule::Lanes)
        return;
      schedules.insert(stmt->schedule);
      const Stmt* inner = columnsOf(*stmt);
      (inner != nullptr ? columns : loops).insert(inner != nullptr ? inner : stmt);
      if (inner != nullptr && stmt->entryTest != nullptr) inStepByRows.insert(stmt->schedule);
      hasCells |= inner != nullptr && stmt->schedule == Schedule::Strided;
    });
  }
  LoopDefinitions defined;
  if (!loops.empty())
    defined.macros.emplace_back(std::ranges::any_of(loops, mayOverflow) ? kNarrowLoop : kWideLoop);
  if (schedules.contains(Schedule::InStep)) defined.macros.emplace_back(kLoopInStep);
  if (schedules.contains(Schedule::Tiled)) defined.macros.emplace_back(kTiledLoop);
  if (schedules.contains(Schedule::Runs)) defined.macros.emplace_back(kRunLoops);
  if (hasCells) defined.macros.emplace_back(kCellLoop);
  for (const Schedule schedule : inStepByRows)
    defined.macros.push_back(inStep(schedule == Schedule::Tiled ? "INLAY_FOR_2D" : "INLAY_FOR_CELLS"));
  if (schedules.contains(Schedule::Packed)) defined.map = kMap;
  return defined;
}

}  // namespace inlay
