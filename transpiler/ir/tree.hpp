// Expressions, statements and functions. Program owns every node; no node has two parents.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/type.hpp"

namespace inlay {

struct Expr;
struct Stmt;
using Block = std::vector<Stmt*>;

enum class Storage : std::uint8_t {
  Local,
  Parameter,
  Constant,  // a global whose `value` is known
  Host,      // a global that is read from the host at each launch
  Shared,    // one for each block. Until binding, `value` may be the length of an array that has none
  Uploaded,  // in constant memory, which each launch fills
};

struct Variable {
  std::string name;
  const Type* type = nullptr;
  Location location = {};
  Storage storage = Storage::Local;
  Expr* value = nullptr;
  Variable* global = nullptr;          // the imported global that this one stands for
  const Function* accessor = nullptr;  // of a Host: the function whose result it is, if it has no name
  std::string displayName = {};        // of an imported global, with its scopes
  const Function* inlinedFrom = nullptr;
  std::size_t alignment = 0;     // from alignas
  unsigned inlineDepth = 0;      // on a clash, the deeper variable gets the suffix
  bool isIncidental = false;     // not declared as a local by the user, so tidying may remove it
  bool inLoopHeader = false;     // declared by the `for` that follows, and used nowhere else
  bool mayChangeOnHost = false;  // a Constant that is not const: each launch checks it
  bool isInConstantMemory = false;
  bool isStatic = false;  // a Local that is computed once, and lasts as long as the kernel
  bool isHeap = false;    // the bytes that allocations come from
  bool isRandomStream = false;
  bool isGridConstant = false;  // a kernel's parameter that is used where it is, not copied to each thread
  bool isRestricted = false;    // a pointer to an array that the function reaches in no other way
  bool isPack =
      false;  // declared first in a packed loop, with an array's address: the registers for its elements
};

enum class Operator : std::uint8_t {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Plus,
  Negate,
  BitNot,
  Not,
  PreIncrement,
  PreDecrement,
  PostIncrement,
  PostDecrement,
};

std::string_view spelling(Operator op);
inline bool isComparison(Operator op) { return op >= Operator::Less && op <= Operator::NotEqual; }

enum class CastKind : std::uint8_t {
  Convert,         // between scalars, as static_cast would; to void, it discards
  Qualify,         // removes const or volatile, of a place or behind a pointer. Adding them takes no node
  ToBase,          // one step, of a place or a pointer
  ToDerived,       // likewise
  ToVirtualBase,   // to the base itself, forgetting the complete object; binding turns it into ToBase
  Dynamic,         // dynamic_cast; binding removes it
  Reinterpret,     // of a place or a pointer
  Bits,            // std::bit_cast
  Decay,           // from an array to a pointer
  ToSet,           // of a pointer to a complete object; the second operand is its class's tag
  FromSet,         // to a pointer to the complete object, or to what lies at its start
  TagOf,           // of a pointer to a set
  InGlobalMemory,  // of a pointer, of which it tells the compiler so. This and FromSet may take the graph
                   // second
};

enum class ExprKind : std::uint8_t {
  Literal,        // `integer` or `floating`, spelled `text` if that is not empty
  String,         // the bytes in `text`
  Zero,           // zero-initialised, of any type
  Uninitialized,  // only as an initialiser
  Variable,
  Member,  // of the place operands[0]
  Index,   // an array place or a pointer, then the index
  Deref,
  AddressOf,
  Load,       // the value of a place; for a record, a memberwise copy
  Temporary,  // a place that holds operands[0] until the end of the full expression
  Unary,
  Binary,
  Logical,
  Comma,
  Conditional,
  Assign,  // compound if `op` is set; the right side runs first
  Increment,
  Cast,
  Aggregate,  // bases then fields; the elements of an array, the rest being zero; or a union's `field`
  Call,       // the object of a member function is operands[0]
  Construct,
  Intrinsic,    // a call to, or the value of, `function->intrinsic`
  ConstructAt,  // a pointer, then the initialiser; yields the pointer
  Destroy,      // runs the destructor of a place
  Fail,         // stops the thread; `text` says why. Of any type, as it yields nothing
  Error,        // reported if a kernel reaches it
  // Binding removes these.
  VirtualCall,
  IndirectCall,    // the Selector, then the arguments; `text` is "..." if those for it are left out
  SelectedMember,  // a place, then the Selector
};

/// How the source chooses the callee of a Call.
enum class Dispatch : std::uint8_t {
  None,
  Static,  // by the type of a polymorphic object, or of a callable that is passed in
  Virtual,
  Indirect,
};

/// The inlined calls that code came through: those of `outer`, then this one, then those of `inner`.
struct Inlining {
  const Inlining* outer;
  Location call;
  const Function* callee;
  const Inlining* inner;
};

/// Where memory lies, and whether it can change while a kernel runs.
enum class Region : std::uint8_t {
  Local,     // a variable or a temporary, or an argument that the kernel writes
  Argument,  // the other arguments
  Array,     // plain data in global memory, which may be written, or overlap what is
  Graph,     // the launch's copies of the host's objects in global memory, which nothing writes
  Constant,
  Shared,
  Stream,  // the state of inlay::random
};

/// The regions that an access may reach. An empty set says nothing: it may reach any.
class Regions {
 public:
  Regions() = default;
  Regions(std::initializer_list<Region> regions) {
    for (const Region region : regions) bits_ |= 1U << static_cast<unsigned>(region);
  }
  static Regions all() {
    return {Region::Local,    Region::Argument, Region::Array, Region::Graph,
            Region::Constant, Region::Shared,   Region::Stream};
  }

  void add(Regions other) { bits_ |= other.bits_; }
  [[nodiscard]] bool isWithin(Regions other) const { return bits_ != 0 && (bits_ & ~other.bits_) == 0; }
  [[nodiscard]] bool meets(Regions other) const { return (bits_ & other.bits_) != 0; }
  [[nodiscard]] bool isReadOnly() const {
    return isWithin({Region::Argument, Region::Graph, Region::Constant});
  }
  [[nodiscard]] bool isGlobalMemory() const { return isWithin({Region::Array, Region::Graph}); }
  bool operator==(const Regions&) const = default;

 private:
  std::uint8_t bits_ = 0;
};

// What a walk reads comes first, and fills one line of the processor's cache.
struct alignas(64) Expr {
  ExprKind kind = ExprKind::Literal;
  bool isPlace = false;  // a glvalue
  Regions regions = {};  // of a place, or of what a pointer leads to
  Operator op = Operator::None;
  CastKind cast = CastKind::Convert;
  Dispatch dispatch = Dispatch::None;
  /// A Cast that the source does not spell, the Construct of `return local;`, the Destroy of what is known to
  /// be on the heap, the Aggregate of a vector that does not own its elements, or a Binary on pointers that
  /// the source has as iterators.
  bool isImplicit = false;
  bool runsRightToLeft = false;  // a Call that is written as an assignment
  const Type* type = nullptr;    // never a reference
  std::vector<Expr*> operands = {};
  Variable* variable = nullptr;
  Field* field = nullptr;
  Function* function = nullptr;
  Location location = {};
  const Diagnostic* problem = nullptr;
  const Inlining* inlining = nullptr;
  std::string text = {};
  Int integer = 0;
  double floating = 0;

  [[nodiscard]] bool is(ExprKind other) const { return kind == other; }
  [[nodiscard]] bool isCast(CastKind other) const { return is(ExprKind::Cast) && cast == other; }
  [[nodiscard]] bool isDispatched() const { return dispatch != Dispatch::None; }
  [[nodiscard]] Expr* operand(std::size_t index = 0) const { return operands.at(index); }
};

/// The text of a Fail in the place of code that only the host can run.
constexpr std::string_view kFirstUse =
    "this object sets itself up on first use, which it cannot do on the device; use it once before the "
    "launch";

/// The strongest use that this one node makes of CUDA's model of threads.
ThreadUse threadUseOf(const Expr& expr);

/// A cast that yields a pointer to what a launch has put in global memory.
inline bool leadsToUpload(const Expr& expr) {
  return expr.isCast(CastKind::InGlobalMemory) ||
         (expr.isCast(CastKind::FromSet) && expr.regions.isGlobalMemory());
}

struct Label {
  std::string name;
  bool mayJumpBack = false;  // or into a block; other labels are only reached from the code above them
};

enum class StmtKind : std::uint8_t {
  Expression,
  Declare,  // `variable`, initialised by `expr`
  Scope,
  If,
  Loop,  // for or while: `expr` and `step` may be null
  DoWhile,
  ParallelFor,  // `variable` counts up to `expr`, which does not change meanwhile
  Switch,
  Case,  // default if `expr` is null
  Label,
  Goto,
  Break,
  Continue,
  Return,
  Suspend,  // runs `body` and leaves, to be resumed after itself. Only the frame builder has it
  Comment,
};

/// How a parallel loop's iterations get to threads. Each has a macro or a function in the .cu.
enum class Schedule : std::uint8_t {
  Strided,  // over a grid of one dimension
  Tiled,    // rows and columns over a grid of two
  InStep,   // the CPU runs neighbours' inner loops together, if `entryTest` holds
  Abreast,  // likewise, but only one vector of them, which is all that GCC can do if those loops read memory
  Runs,     // each iteration holds a loop over Lanes, which are shared out too
  Lanes,    // of a tile, from `entryTest` on
};

/// What the source says about other threads and this statement.
enum class Sharing : std::uint8_t {
  Unstated,
  Atomic,    // #pragma omp atomic
  Critical,  // #pragma omp critical or ordered, or where the host takes a lock
  Declined,  // a loop of OpenMP's that stays serial, for a reason that the user has been told
};

struct Stmt {
  StmtKind kind = StmtKind::Expression;
  Location location = {};
  Expr* expr = nullptr;
  Expr* step = nullptr;
  /// What a parallel loop's schedule or packs need to know before it starts.
  Expr* entryTest = nullptr;
  Block body = {};
  Block orElse = {};
  Variable* variable = nullptr;
  Label* label = nullptr;
  std::string text = {};    // a comment without its slashes, or the #pragma of a loop
  bool isTrailing = false;  // a comment on the line of the statement before it
  bool isWritten = false;   // a comment, or the braces of a Scope, that the user wrote
  Schedule schedule = Schedule::Strided;
  Sharing sharing = Sharing::Unstated;
  std::uint8_t packWidth = 0;  // the neighbours that a GPU's thread takes together, if `entryTest` holds

  [[nodiscard]] bool is(StmtKind other) const { return kind == other; }
  [[nodiscard]] bool isLoop() const {
    return is(StmtKind::Loop) || is(StmtKind::DoWhile) || is(StmtKind::ParallelFor);
  }
};

/// What the passes must know of a few functions of inlay.hpp.
enum class Role : std::uint8_t {
  None,
  Algorithm,   // the entry point behind map or reduce
  RandomHook,  // keys the random stream, and is dropped where nothing draws from it
  IsNested,    // is true inside a parallel loop
  Iteration,   // returns the number of a reduction's iteration, of which a thread runs several
  Apply,       // calls a reduction's operation, and does nothing else
  Join,        // does that to its last two parameters, as the Grouping demands
  IsGrouping,  // is true if the Join that it is in or beside allows that Grouping
  Converts,    // joins an element with and without converting it, and then fails if that has changed it
  Vouches,     // for the associativity of the Joins that it calls
  Hashes,      // must give what it has given on the host
  Extreme,     // `minimum` or `maximum`, whose name says more than its body
  Adopted,     // runs a loop of OpenMP's or of a standard algorithm, which may also run in order
  Outlined,    // the body of such a loop, which the user has not written as a function
  ThreeWay,    // `<=>` of two scalars
};

/// What the host's flags forbid the device's compiler.
struct Strictness {
  bool keepsProducts = false;  // -ffp-contract=off: no fused multiply-add
  bool mayAlias = false;       // -fno-strict-aliasing, or a type that is marked may_alias

  void add(Strictness other) {
    keepsProducts |= other.keepsProducts;
    mayAlias |= other.mayAlias;
  }
};

enum class FunctionKind : std::uint8_t { Free, Method, Constructor, Destructor };

/// What the device's compiler is told about calls of a function.
enum class InlineHint : std::uint8_t { None, Always, Never };

struct Function {
  std::string name;         // an identifier, unique once names are assigned
  std::string displayName;  // as in the source
  std::string symbol;       // "+" or "[]" while it is printed as an operator
  std::vector<std::string> comment;
  Location location;
  FunctionKind kind = FunctionKind::Free;
  Role role = Role::None;
  std::string signature;     // as the `name` of a Selector that can point to it
  Function* origin = this;   // the imported function that this one specialises
  Record* parent = nullptr;  // the class of a member

  const Type* result = nullptr;       // for a constructor, the class
  std::vector<Variable*> parameters;  // those of a Method start with a reference to the object
  Variable* self = nullptr;           // the object of a constructor or destructor
  /// A constructor's value before its body runs: an Aggregate, or a Construct if it delegates.
  Expr* initializer = nullptr;
  Block body;

  std::optional<Intrinsic> intrinsic;
  std::vector<Include> includes;
  const Diagnostic* problem = nullptr;  // why it cannot be called
  std::vector<Int> launchBounds;
  Strictness strictness;
  InlineHint hint = InlineHint::None;

  bool isDefined = false;
  bool isVirtual = false;
  bool isDispatcher = false;   // switches on the class of an object in a set
  bool isReplaced = false;     // its body only calls the replacement
  bool isNative = false;       // part of inlay's vocabulary: inlined in every mode
  bool copiesObject = false;   // a copy or move constructor, which C++ may call by itself
  bool isIndependent = false;  // the user vouches for the parallel loops that are written in it

  /// C++ allows these operators only as members.
  [[nodiscard]] bool isMemberOperator() const { return symbol == "[]" || symbol == "()"; }
  [[nodiscard]] bool isLibrary() const { return !location.inUserCode(); }
};

inline bool allocates(const Expr* expr) {
  return expr->is(ExprKind::Intrinsic) && expr->function->intrinsic->effect == Effect::Allocates;
}

}  // namespace inlay
