// The tables through which generated host glue describes kernels to the runtime.
// Every table is constant-initialised, so it is ready before any static constructor runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>

#include "inlay/forms.hpp"

// The dynamic linker would let one library's copy of an inline function serve all.
#define INLAY_OWN_TO_LIBRARY __attribute__((visibility("hidden")))

namespace inlay::glue {

/// Its address stands for the program or shared library that names it.
INLAY_OWN_TO_LIBRARY inline char thisLibrary = 0;

using FunctionAddress = void (*)();

/// The host objects that a pointer, reference or container leads to.
struct View {
  const void* data = nullptr;  // for a polymorphic target, the complete object
  std::size_t count = 0;
  const std::type_info* type = nullptr;  // the live type of a polymorphic target
};

/// Takes the elements of a container, run by run.
class Gatherer {
 public:
  virtual void add(const void* first, std::size_t count) = 0;
  /// For plain elements that are not in the host's memory as they are.
  virtual void addCopies(const void* first, std::size_t count) = 0;

 protected:
  ~Gatherer() = default;
};

/// The operations on one host type. The glue of a source that can name the type defines it.
struct HostType {
  View (*read)(const void* value) = nullptr;  // pointers, references and containers
  const std::type_info* type = nullptr;       // classes that a binding names
  bool internal = false;       // another source may have a class of the same name: compare `type` by address
  const char* name = nullptr;  // in the place of `type` or `address`: what `identityOf` or `lambdaAt` gives
  FunctionAddress (*address)() = nullptr;  // functions that a binding names
  /// A container whose elements do not lie side by side. `read` then gives the container itself.
  void (*gather)(const void* value, Gatherer& out) = nullptr;
};

/// What the bytes of plain data mean.
struct Contents {
  enum class Kind : unsigned char { Signed, Unsigned, Bool, Floating, Record, Array, Opaque };
  struct Part {
    const char* name;  // empty for a base
    std::size_t offset;
    const Contents* contents;
  };

  Kind kind;  // a union or a bit-field is Opaque
  std::size_t size;
  std::span<const Part> parts = {};   // Record
  const Contents* element = nullptr;  // Array
  std::size_t firstBit = 0;           // of a bit-field
  std::size_t bits = 0;
  bool isNoResult = false;  // as in a Layout
};

struct Layout;

struct Member {
  const char* name;
  std::size_t hostOffset;
  std::size_t deviceOffset;
  const Layout* layout;
};

/// One class of a Set, or one function of a Choice.
struct Case {
  const HostType* bound;  // in a Choice, null stands for the null pointer
  unsigned tag;
  const Layout* element = nullptr;  // Set: the complete object
  bool written = false;             // as for a Pointer
  bool repeated = false;
  const LoopUse* use = nullptr;
  unsigned shape = 0;
  std::size_t pointsAt = 0;
  bool isStored = false;
};

/// Layouts may form cycles, but only through Pointer, Sequence and Set.
struct Layout {
  Form form = Form::Bytes;
  std::size_t hostSize = 0;
  std::size_t deviceSize = 0;  // 0: the device needs nothing of it, but live types are still checked
  std::size_t deviceAlignment = 1;
  std::span<const Member> members = {};
  const Layout* element = nullptr;
  std::size_t count = 0;

  const HostType* holder = nullptr;  // reads the host value, for each form that leads elsewhere
  const HostType* bound = nullptr;   // Embedded, Pointer: the live type that the kernel was made for
  /// Pointer: the number of elements. `owner` is the host record that has this member or, for a parameter,
  /// the array of the addresses of the launch's arguments (const void* const*). Not called for null.
  std::size_t (*extent)(const void* owner) = nullptr;

  bool indexed = false;   // Pointer: the kernel steps beyond the first element, so the count must be known
  bool written = false;   // Pointer, Sequence: the Bytes within the elements are copied back
  bool repeated = false;  // Pointer, Sequence: all threads read it outside the parallel loop
  std::span<const Case> cases = {};
  const Contents* contents = nullptr;  // Bytes, Constant
  const void* expected = nullptr;      // Constant
  const char* key = nullptr;           // Constant: how the configuration names it
  bool unread = false;  // Pointer, Sequence: the kernel reads no element, and writes all of them or none
  const LoopUse* use = nullptr;  // Pointer, Sequence: null if no write of a parallel loop can concern it
  bool overwritten = false;      // Sequence: the kernel sets every element
  bool isEnd = false;            // Pointer: it marks a place in another's array, or its end
  std::size_t baseOffset = 0;    // Embedded, Pointer: of what the host's value leads to, within `element`
  /// Record: if not 0, it is a union, and this many bytes on is the byte that tells its Alternatives apart.
  /// That and the number of the one that it holds add up to `count`.
  std::size_t toDiscriminant = 0;

  unsigned shape = 0;        // Pointer, Sequence: tells apart the device's types of `element` within a module
  bool isAssigned = false;   // Pointer, Set: the kernel may make it lead elsewhere
  std::size_t pointsAt = 0;  // Pointer, if so: where in the complete object the host's pointer points
  bool isStored = false;     // Pointer, Sequence: such a pointer may come to lead to its elements
  unsigned distinct = 0;     // Set: if not 0, no two handles with this number may lead to one object
  bool isInColumns = false;  // Record: a tile has an array for each member, at kLanes times its offset
  bool isGrouped = false;    // Set: a loop takes a list of these class by class
  bool isNoResult = false;   // it is in a member under `per_thread` or `ignore`, whose last value is open
};

/// One argument of the entry point. The object of a member function is the first.
struct Argument {
  const char* name;
  const Layout* layout;  // null if the kernel ignores it; a kernel parameter unless its deviceSize is 0
  bool byReference;      // the kernel's copy goes stale if the kernel also writes the host's original
  const char* symbol = nullptr;  // the __constant__ variable that gets the value in the place of a parameter
  std::span<const std::size_t> namedByExtent = {};  // the positions of the arguments that its extent reads
};

/// Tells functions apart by type and address, which also holds across shared libraries.
struct EntryKey {
  const std::type_info* type;
  unsigned char address[2 * sizeof(void*)];
  /// For an instance of `map` or `reduce`, which glue may be unable to name. `type` is null for a lambda's.
  const char* identity = nullptr;
  const void* library = nullptr;  // several may each have a kernel for one inline function
};

/// A function whose body a launch supplies. If `macro` is defined, the .cu includes the file that it names
/// between the function's braces.
struct SuppliedFunction {
  const char* name;
  const char* macro;
  EntryKey (*key)();
};

/// A loop that is alone in its kernel, so that the grid can be made to suit it.
struct CountedLoop {
  /// About how many: `size` bytes within a parameter of the kernel or, if there are none, `constant`.
  struct Count {
    std::size_t parameter;
    std::size_t offset;
    std::size_t size;
    std::size_t constant;
    std::size_t perThread = 1;  // that are taken together
  };

  std::size_t loop;  // 0 if it is in Kernel::symbol, and otherwise its place in Kernel::loops, from 1
  bool isTiled;      // it has two dimensions, and strides along both of the grid's
  Count rows;        // if so
  Count columns;
};

/// What the proof that iterations do not conflict asks of the numbers in the arguments.
struct Condition {
  bool (*holds)(const std::byte* const* arguments);  // their images on the device; null if it never does
  const char* text;                                  // why the iterations might conflict otherwise
};

/// The layouts that one memory may have along different paths.
struct Forms {
  std::span<const Layout* const> layouts;
  bool startAlike;  // they are of one class, or of a class and the bases that it starts with on both sides
};

/// A parameter of a loop's kernel that comes from the LaunchQueue.
struct QueuedValue {
  std::size_t loop;  // from 1
  std::size_t size;
};

/// One kernel: an entry point under one set of bindings.
struct Kernel {
  const char* symbol;   // its extern "C" name
  const char* variant;  // empty for the top-level bindings
  std::span<const Argument> arguments;
  std::size_t resultSize = 0;  // if not 0, a last parameter points at room for the returned bytes
  bool parallel = false;       // has an INLAY_FOR loop; otherwise it runs on one thread
  bool canFail = false;        // may reach INLAY_FAIL
  const Contents* result = nullptr;

  // CUDA's own model.
  bool perThread = false;     // every thread of the Grid runs it; with `parallel`, the Grid has one dimension
  bool needsGrid = false;     // otherwise a perThread kernel that gets no Grid runs on one thread
  bool synchronises = false;  // may reach a barrier or a warp function
  unsigned maxThreads = 0;    // its launch bounds, if not 0
  std::size_t sharedBytes = 0;  // of static shared memory

  /// The kernels of an entry point with several phases, which each hold one INLAY_FOR loop, for whole warps.
  /// They and the serial one, `symbol`, take the same parameters, but for `omitted` and what `sequencing`
  /// adds. After the result comes a pointer to the frame, if there is one.
  std::span<const char* const> loops = {};
  std::size_t frameSize = 0;

  std::span<const SuppliedFunction> supplied = {};
  std::span<const char* const> substitutions = {};  // the intrinsics and replacements in effect, in words
  unsigned recursionLimit = 0;  // if it recurses: how deep each cycle of calls may get before INLAY_FAIL
  std::size_t textBegin = 0;    // its __global__ functions in Module::text, which no other kernel needs
  std::size_t textEnd = 0;
  Sequencing sequencing = Sequencing::Guessed;
  std::span<const QueuedValue> queued = {};  // in the order of the loops and of their parameters
  /// For `symbol` and then each of `loops`, a bit for each parameter that it lacks.
  std::span<const unsigned long long> omitted = {};
  std::span<const CountedLoop> counted = {};
  /// A parameter follows the arguments, from which it derives pointers to objects. Any address but null will
  /// do.
  bool takesGraph = false;
  std::span<const Forms> compared = {};  // it compares their addresses, so no object may be uploaded in two

  // If a condition fails, or arrays overlap against their LoopUse, one thread runs each loop in order.
  std::span<const Condition> conditions = {};
  unsigned long long unordered = 0;  // the loops, as bits of a LoopUse, for which that is an error instead
  std::span<const std::size_t> inWarps =
      {};                 // the places in `loops`, from 1, of those that it does not affect
  std::size_t grain = 0;  // if not 0, kChecksSymbol needs a stamp for so many bytes
  bool isRepeatable =
      false;  // all that it checks are stores, and a second run has the same effect as the first

  bool prints = false;                            // through kOutputSymbol
  bool ordersPointers = false;                    // so arrays and objects must lie in the host's order
  std::span<const char* const> distances = {};    // where it subtracts pointers that are uploaded apart
  std::span<const char* const> unsequenced = {};  // where the order of operands may matter
  bool takesGroups = false;                       // after the graph: null, or lists that are sorted by class
  bool restricts = false;                         // with INLAY_RESTRICT
  std::string_view portable = {};                 // its serialised tree, for inlay::specialize
};

struct Header {
  const char* path;  // relative, without ".."
  std::string_view text;
};

/// The lines of a statement in the .cu that calls a barrier or a warp function.
struct Barrier {
  std::size_t firstLine;
  std::size_t lastLine;
  const char* place;  // of the call in the user's source: "file:line"
};

/// One generated .cu with everything that it needs to compile.
struct Module {
  const char* name;  // the file name, for compiler messages
  std::string_view text;
  std::span<const Header> headers = {};
  std::span<const char* const> includeDirectories = {};  // relative, like Header::path
  std::span<const char* const> failures = {};  // INLAY_FAIL(n) means failures[n - 1]: "file:line: what"
  std::span<const Barrier> barriers = {};
  bool mayPrint = false;              // a kernel calls printf, or CUDA code that inlay cannot see into
  bool mapsLines = false;             // its #line directives lead to the sources
  bool keepsProducts = false;         // the host's flags forbid fused multiply-add
  bool mayAlias = false;              // or optimisation by the types of accesses
  bool isWatched = false;             // the CPU device compiles it to tell a Watcher of its accesses
  bool mayOverlap = false;            // otherwise a GPU's compiler takes INLAY_RESTRICT for __restrict__
  std::string_view wholeText = text;  // stays when a copy's `text` loses the kernels of other variants
  const char* originalName = name;    // stays when a copy has the .cu among its headers
  /// In a .cu that has no glue: the kernel whose `symbol` is its name in C++, and need not be extern "C".
  const char* standaloneKernel = nullptr;
  bool isSpecialised = false;  // the CPU device then follows its hints on inlining
};

/// A module that was compiled for a GPU when the program was built.
struct Binary {
  int architecture;  // 90 for sm_90
  std::string_view code;
};

struct EntryPoint {
  const char* name;  // as binding paths spell it
  const Module* module;
  std::span<const Kernel> kernels;  // a launch takes the first whose bindings match the live objects
  /// Addresses of host variables. They are arguments too: each kernel lists them after the declared ones.
  /// One may throw to refuse the launch.
  std::span<const void* (*const)()> globals = {};
};

/// A cast that picks an overload may drop its `noexcept`.
template <class Pointer>
struct MayThrow {
  using Type = Pointer;
};
template <class Result, class... Parameters>
struct MayThrow<Result (*)(Parameters...) noexcept> : MayThrow<Result (*)(Parameters...)> {};
template <class Result, class Class, class... Parameters>
struct MayThrow<Result (Class::*)(Parameters...) noexcept> : MayThrow<Result (Class::*)(Parameters...)> {};
template <class Result, class Class, class... Parameters>
struct MayThrow<Result (Class::*)(Parameters...) const noexcept>
    : MayThrow<Result (Class::*)(Parameters...) const> {};

template <class Pointer>
INLAY_OWN_TO_LIBRARY EntryKey keyOf(Pointer function) {
  EntryKey key{&typeid(typename MayThrow<Pointer>::Type), {}, nullptr, &thisLibrary};
  static_assert(sizeof(Pointer) <= sizeof(key.address));
  std::memcpy(key.address, static_cast<const void*>(&function), sizeof(Pointer));
  return key;
}

/// Makes `entry` the target of launches of the function that `key` stands for.
void registerEntryPoint(const EntryKey& key, const EntryPoint& entry);

/// The same for a function that glue cannot name.
void registerEntryPoint(const char* identity, const EntryPoint& entry, const void* library = &thisLibrary);

/// Offers `binary` for the module with this fingerprint. inlay-precompile writes the calls.
void registerBinary(std::uint64_t fingerprint, const Binary& binary);

/// The host definition of an intrinsic that has no C++ body. Throws Error.
[[noreturn]] void throwDeviceOnly(const char* name);

/// For a global that no longer has the value that was folded into the kernel. Throws Error.
[[noreturn]] void throwChangedGlobal(const char* name);

template <class T>
View viewOf(const T* object) {
  if (object == nullptr) return {};
  if constexpr (std::is_polymorphic_v<T>) {
    return {dynamic_cast<const void*>(object), 1, &typeid(*object)};
  } else {
    return {object, 1, nullptr};
  }
}

/// Reads an argument that is passed by reference.
template <class T>
View readObject(const void* value) {
  return viewOf(static_cast<const T*>(value));
}

/// Reads a raw pointer or a reference member.
template <class T>
View readPointer(const void* value) {
  const T* pointer = nullptr;
  std::memcpy(static_cast<void*>(&pointer), value, sizeof(const void*));
  return viewOf(pointer);
}

template <class SmartPointer>
View readSmartPointer(const void* value) {
  return viewOf(static_cast<const SmartPointer*>(value)->get());
}

template <class Container>
View readContainer(const void* value) {
  const auto& container = *static_cast<const Container*>(value);
  return {const_cast<const void*>(static_cast<const volatile void*>(std::data(container))),
          std::size(container), nullptr};
}

/// Reads a std::function as an object whose class is that of its target.
template <class Function>
View readFunction(const void* value) {
  const auto& function = *static_cast<const Function*>(value);
  return function ? View{value, 1, &function.target_type()} : View{};
}

template <class Function, class Target>
View readTarget(const void* value) {
  return {static_cast<const Function*>(value)->template target<Target>(), 1, nullptr};
}

/// How glue knows a type that it cannot name: a lambda's by the place that `noted` was told, and any other by
/// its mangled name.
std::string identityOf(const std::type_info& type);

/// The same for the lambda that converts to this pointer. Empty if there is none.
std::string lambdaAt(FunctionAddress address);

}  // namespace inlay::glue
