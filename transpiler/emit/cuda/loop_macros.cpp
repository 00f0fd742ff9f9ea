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

constexpr std::string_view kLoopAbreast =
    R"(#ifndef INLAY_FOR_ABREAST  // lets a CPU run a vector of neighbours together; `enters` is their inner loop's first test
#define INLAY_FOR_ABREAST(T, i, n, enters) INLAY_FOR(T, i, n)
#endif
)";

constexpr std::string_view kRunLoops =
    R"(#ifndef INLAY_FOR_RUNS  // a grid-stride loop over all lanes of each run's tile, and the test for those of the run
#define INLAY_FOR_RUNS(T, k, n) INLAY_FOR(T, inlay_at, (n) * 256) if (const T k = inlay_at / 256; true)
#define INLAY_FOR_LANES(T, lane, end, first) if (const T lane = inlay_at % 256; lane >= (first) && lane < (end))
#endif
)";
static_assert(glue::kLanes == 256);

constexpr std::string_view kPackedLoop =
    R"(#ifndef INLAY_FOR_PACKS  // `width` iterations at a time from `first` on, unless that is -1; then the others
#define INLAY_FOR_PACKS(T, i, n, width, first) \
  INLAY_PACKS(T, n, width, first) INLAY_FOR(T, inlay_k, inlay_count) INLAY_EACH(T, i)
#endif
)";

/// The same in two dimensions.
std::string inPacks(const std::string& macro) {
  return "#ifndef " + macro +
         "_PACKS  // `width` columns at a time from `first` on, unless that is -1; then the "
         "others\n#define " +
         macro + "_PACKS(T, y, rows, x, n, width, first) \\\n  INLAY_PACKS(T, n, width, first) " + macro +
         "(T, y, rows, inlay_k, inlay_count) INLAY_EACH(T, x)\n#endif\n";
}

/// Likewise.
std::string inStep(const std::string& macro) {
  return "#ifndef " + macro + "_IN_STEP  // lets a CPU run neighbours' inner loops together\n#define " +
         macro + "_IN_STEP(T, y, height, x, width, enters) " + macro + "(T, y, height, x, width)\n#endif\n";
}

bool mayOverflow(const Stmt* loop) {
  return loop->variable->type->count < 64 &&
         (!loop->expr->is(ExprKind::Literal) || loop->expr->integer > (1 << 30));
}

}  // namespace

std::string macroOf(const Stmt& loop) {
  if (loop.schedule == Schedule::Abreast) return "INLAY_FOR_ABREAST";
  if (loop.schedule == Schedule::Runs) return "INLAY_FOR_RUNS";
  if (loop.schedule == Schedule::Lanes) return "INLAY_FOR_LANES";
  const std::string macro = loop.schedule == Schedule::Tiled ? "INLAY_FOR_2D"
                            : columnsOf(loop) != nullptr     ? "INLAY_FOR_CELLS"
                                                             : "INLAY_FOR";
  return macro + (loop.packWidth != 0 ? "_PACKS" : loop.entryTest != nullptr ? "_IN_STEP" : "");
}

std::vector<std::string> defineLoops(const CallGraph& graph) {
  std::set<std::string> used;
  const Stmt* columns = nullptr;
  bool isNarrow = false;
  for (const Function* function : graph.functions()) {
    forEachStmt(function->body, [&](const Stmt* stmt) {
      if (!stmt->is(StmtKind::ParallelFor) || stmt == columns || stmt->schedule == Schedule::Lanes) return;
      columns = columnsOf(*stmt);
      used.insert({macroOf(*stmt), stmt->schedule == Schedule::Tiled ? "INLAY_FOR_2D"
                                   : columns != nullptr              ? "INLAY_FOR_CELLS"
                                                                     : "INLAY_FOR"});
      isNarrow |= columns == nullptr && mayOverflow(stmt);
    });
  }
  std::vector<std::string> macros;
  const auto define = [&](const std::string& macro, std::string_view text) {
    if (used.contains(macro)) macros.emplace_back(text);
  };
  define("INLAY_FOR", isNarrow ? kNarrowLoop : kWideLoop);
  define("INLAY_FOR_IN_STEP", kLoopInStep);
  define("INLAY_FOR_ABREAST", kLoopAbreast);
  define("INLAY_FOR_PACKS", kPackedLoop);
  define("INLAY_FOR_RUNS", kRunLoops);
  for (const auto& [macro, text] : {std::pair{"INLAY_FOR_2D", kTiledLoop}, {"INLAY_FOR_CELLS", kCellLoop}}) {
    define(macro, text);
    define(macro + std::string("_IN_STEP"), inStep(macro));
    define(macro + std::string("_PACKS"), inPacks(macro));
  }
  return macros;
}

}  // namespace inlay
