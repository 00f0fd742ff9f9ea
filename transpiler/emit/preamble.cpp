#include "emit/preamble.hpp"

#include "ast/flow.hpp"
#include "ast/thread_words.hpp"
#include "ast/walk.hpp"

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
    R"(#ifndef INLAY_FOR_2D  // a grid-stride loop over the cells, row by row, that divides only as it starts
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
#define INLAY_FOR_2D(T, y, height, x, width)                                              \
  for (inlay_cell<T> inlay_at((height), (width)); inlay_at.row < inlay_at.rows; inlay_at.advance()) \
    if ([[maybe_unused]] T y = inlay_at.row, x = inlay_at.column; true)
#endif
)";

constexpr std::string_view kLanes =
    R"(#ifndef INLAY_LANES  // the threads that fold a chunk together, and how each gets the value of a later one
#define INLAY_LANES 32u
template <class T>
__device__ inline void inlay_shift_down(T& value, unsigned distance) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
  for (unsigned& word : words) word = __shfl_down_sync(0xffffffffu, word, distance);
  memcpy(&value, words, sizeof(T));
}
#endif
)";

constexpr std::string_view kFailure =
    R"(#ifndef INLAY_FAIL  // notes which check failed and ends the thread; a trap would ruin the context
__device__ int inlay_failure;
#define INLAY_FAIL(site)           \
  []() __attribute__((noreturn)) { \
    inlay_failure = site;          \
    asm volatile("exit;");         \
    __builtin_unreachable();       \
  }()
#endif
)";

constexpr std::string_view kFailed =
    "#ifndef INLAY_FAILED\n#define INLAY_FAILED (inlay_failure != 0)\n#endif\n";

// nvcc declares it only in <cstdio>, which NVRTC lacks.
constexpr std::string_view kPrintf = "extern \"C\" __device__ int printf(const char* format, ...);\n";
constexpr std::string_view kSpan = "template <class T>\nstruct Span {\n  T* data;\n  size_t size;\n};\n";
constexpr std::string_view kNothing =
    "// What a pointer that is always null points to.\nstruct Nothing {};\n";
constexpr std::string_view kOverload =
    "// Tells apart constructors that have the same parameters.\ntemplate <int>\nstruct Overload {};\n";
constexpr std::string_view kAsLvalue =
    "template <class T>\n__device__ inline T& asLvalue(T&& temporary) {\n  return temporary;\n}\n";

constexpr std::string_view kTags =
    R"(// A pointer that may lead to one of several classes holds the tag of the class in its upper 12 bits.
template <class Tag>
__device__ inline Tag tagOf(const volatile void* pointer) {
  return Tag(reinterpret_cast<size_t>(pointer) >> 52);
}

template <class Class>
__device__ inline Class* untagged(const volatile void* pointer) {
  return reinterpret_cast<Class*>(reinterpret_cast<size_t>(pointer) << 12 >> 12);
}
)";

constexpr std::string_view kTagged = R"(template <class Set, class Tag>
__device__ inline Set* tagged(const volatile void* object, Tag tag) {
  return object ? reinterpret_cast<Set*>(reinterpret_cast<size_t>(object) | size_t(tag) << 52) : nullptr;
}
)";

}  // namespace

std::vector<std::string> printPreamble(const CallGraph& graph, const Inventory& inventory, const Needs& needs,
                                       const std::vector<std::string>& includes) {
  std::vector<std::string> top;
  if (needs.printf) top.emplace_back(kPrintf);
  std::string included;
  for (const std::string& header : includes) included += "#include \"" + header + "\"\n";
  if (!included.empty()) top.push_back(included);
  std::set<const Stmt*> loops;  // of one dimension
  bool hasCells = false;
  for (const Function* function : graph.functions()) {
    forEachStmt(function->body, [&](const Stmt* stmt) {
      if (stmt->is(StmtKind::ParallelFor)) loops.insert(stmt);
    });
    forEachStmt(function->body, [&](const Stmt* stmt) {
      if (columnsOf(*stmt) != nullptr) hasCells = loops.erase(stmt) + loops.erase(columnsOf(*stmt)) != 0;
    });
  }
  const auto mayOverflow = [](const Stmt* loop) {
    return loop->variable->type->count < 64 &&
           (!loop->expr->is(ExprKind::Literal) || loop->expr->integer > (1 << 30));
  };
  if (!loops.empty()) top.emplace_back(std::ranges::any_of(loops, mayOverflow) ? kNarrowLoop : kWideLoop);
  if (hasCells) top.emplace_back(kCellLoop);
  if (needs.lanes) top.emplace_back(kLanes);
  if (!needs.failures.empty()) top.emplace_back(kFailure);
  if (needs.failed) top.emplace_back(kFailed);
  if (std::ranges::any_of(inventory.records, &Record::isSpan)) top.emplace_back(kSpan);
  if (inventory.usesUnknown) top.emplace_back(kNothing);
  if (std::ranges::any_of(graph.functions(), &Function::overloadTag) ||
      std::ranges::any_of(inventory.records, &Record::setsLaterMembers))
    top.emplace_back(kOverload);
  if (needs.asLvalue) top.emplace_back(kAsLvalue);
  if (needs.tags) top.emplace_back(kTags);
  if (needs.tagged) top.emplace_back(kTagged);
  if (needs.dynamicShared)
    top.push_back("extern __shared__ __align__(16) unsigned char " + std::string(kDynamicShared) + "[];\n");
  return top;
}

}  // namespace inlay
