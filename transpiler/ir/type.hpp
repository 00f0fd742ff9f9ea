// Types and the declarations that make them. Types are interned: equal types are one object.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ir/operations.hpp"
#include "support/diagnostics.hpp"

namespace inlay {

struct Function;
struct Record;
struct Type;
struct Variable;

using Int = __int128_t;

enum class TypeKind : std::uint8_t {
  Void,
  Bool,
  Integer,
  Floating,
  Enum,
  Null,     // decltype(nullptr)
  Pointer,  // smart pointers and the iterators of contiguous containers too
  Reference,
  RvalueReference,
  Array,
  Record,
  Selector,  // points to a function or member. Binding puts the targets in the type and numbers them
  Unknown,   // what a pointer that is always null points to
  Fixed,     // a member or parameter whose value is `constant`
  Opaque,    // has no device form; only using it is an error
};

struct Enum {
  struct Enumerator {
    std::string name;
    Int value;
  };
  std::string name;
  const Type* underlying = nullptr;
  std::vector<Enumerator> enumerators;
};

struct Field {
  std::string name;  // empty for a bit-field that only pads
  const Type* type = nullptr;
  Record* parent = nullptr;
  Field* origin = this;  // the imported field that this one specialises
  Location location;
  std::optional<unsigned> bitWidth;
  std::size_t hostBitOffset = 0;
  std::size_t alignment = 0;  // from alignas
  bool isMutable = false;
  bool isReference = false;  // a reference in the source, a pointer here
  bool isConstant = false;   // some variant lists it under `constants`
  bool isIgnored = false;    // it or its class is listed under `ignore`
  bool isIndirect = false;   // the host hands over its address: a lambda's capture, a std::function's target
  bool isSteppedTo = false;  // of an imported one: a pointer to a neighbour may get to it
  const char* extent = nullptr;  // of a pointer in a library's class that inlay knows, as under `extents`
  /// In the unions of a std::optional or std::variant: the alternative that it holds, counted from the last,
  /// or 0 if it only leads to some.
  std::optional<unsigned> alternative = {};
  bool isCapacity = false;  // a string's, which shares its bytes with a short text; the host's is not copied
  bool isDiscriminant = false;  // of the union before it
  bool isFloatingBits = false;  // an integer that holds a floating-point number
  bool isVirtualBase =
      false;  // how a base finds a virtual base of its own while it is being built or destroyed
};

struct Type {
  TypeKind kind = TypeKind::Void;
  bool isConst = false;
  bool isVolatile = false;
  bool isSigned = false;
  const Type* element = nullptr;  // what is pointed to, referred to or repeated
  std::size_t count = 0;          // the bits of a number, the length of an array, the number of an Unknown
  std::string name = {};          // spells a built-in type, a Selector's function type, or an array's length
  Record* record = nullptr;
  const Record* via =
      nullptr;  // for a view of a base that `record` has twice, the base that holds the one meant
  Enum* enumeration = nullptr;
  Function* function = nullptr;  // the target of a Selector
  Field* field = nullptr;        // likewise
  Variable* constant = nullptr;
  const Diagnostic* problem = nullptr;  // why the type is Opaque
  const Type* unqualified = nullptr;

  auto operator<=>(const Type&) const = default;

  [[nodiscard]] bool is(TypeKind other) const { return kind == other; }
  [[nodiscard]] bool isReference() const { return is(TypeKind::Reference) || is(TypeKind::RvalueReference); }
  [[nodiscard]] bool isIntegral() const { return is(TypeKind::Bool) || is(TypeKind::Integer); }
  [[nodiscard]] bool isArithmetic() const { return isIntegral() || is(TypeKind::Floating); }
  [[nodiscard]] bool isScalar() const {
    return isArithmetic() || is(TypeKind::Enum) || is(TypeKind::Pointer) || is(TypeKind::Null) ||
           is(TypeKind::Selector);
  }
  [[nodiscard]] const Type* withoutReference() const { return isReference() ? element : this; }
  [[nodiscard]] const Type* withoutArrays() const {
    return is(TypeKind::Array) ? element->withoutArrays() : this;
  }
};

/// A name that the .cu takes from CUDA or from a header instead of defining it.
struct Intrinsic {
  enum class Kind : std::uint8_t { Function, Type, Constant };
  Kind kind = Kind::Function;
  std::string text;
  Effect effect = Effect::Unknown;
  bool isBuiltin = false;   // inlay's own mapping, whose result type is known to be exact
  bool isInlays = false;    // declared in inlay.hpp
  bool isSupplied = false;  // each launch gives the body

  [[nodiscard]] bool isPure() const { return effect == Effect::None; }
};

/// A header that the .cu includes if it uses the declaration at `location`.
struct Include {
  std::string header;
  Location location;
  std::size_t source = 0;  // whose include path applies
};

struct Base {
  Record* record = nullptr;
  std::size_t hostOffset = 0;
  bool isVirtual = false;
};

enum class RecordKind : std::uint8_t {
  Struct,
  Union,
  Closure,
  Span,    // the fields `data` and `size`: stands for std::span and std::vector
  Array,   // a std::array, whose one member has no name that users know
  Owner,   // a smart pointer that device code may make own something. Its first member is the pointer
  Hashed,  // an unordered container: a vector of its elements, and a table that leads to them
  Holder,  // implements the interface of a std::function, by calling its one member
  Set,     // stands for any of `cases`: a pointer to it also holds the tag of the object's class
  Column,  // one member of all objects in a tile, as its own one member, an array
};

struct Record {
  RecordKind kind = RecordKind::Struct;
  std::string name;         // an identifier, unique once names are assigned
  std::string displayName;  // as in the source
  std::string nameHint;     // tells instantiations and specialisations apart
  Location location;
  Record* origin = this;  // the imported record that this one specialises

  std::vector<Base> bases;         // those that take room or run code, virtual ones first
  std::vector<Record*> ancestors;  // all that it derives from
  std::vector<const Record*> repeatedAncestors;
  std::vector<const Record*> hiddenAncestors;  // by private or protected inheritance
  std::vector<Field*> fields;
  std::vector<Record*> cases;             // of a set
  const Type* tagType = nullptr;          // likewise
  unsigned tag = 0;                       // as a case
  Function* writtenDestructor = nullptr;  // the source's, if the user wrote one
  Function* destructor = nullptr;         // the one that the .cu prints
  std::vector<Function*> constructors;    // those that the .cu prints
  std::optional<Intrinsic> intrinsic;
  std::vector<Include> includes;

  std::size_t hostSize = 0;
  std::size_t hostAlignment = 1;
  std::size_t alignment = 0;  // from alignas
  std::size_t packing = 0;    // from #pragma pack

  bool isComplete = false;
  bool hasHostCaptures = false;  // a Closure whose captures the glue passes
  bool isCallable = false;       // the interface that a std::function points to, or a Set for it
  bool isPolymorphic = false;
  bool isAbstract = false;
  bool isFinal = false;
  bool namesDerived = false;        // among its or a base's template arguments, as a CRTP base does
  bool isPlain = false;             // no pointers, no vtable, trivially copyable: the bytes are the value
  bool mayLendTailPadding = false;  // on the host
  bool lendsTailPadding = false;    // derived classes put members in its padding
  bool copiesBitwise = true;        // at least its copy constructor does
  bool setsLaterMembers = false;    // a union that gets constructors, so that constants can set any member
  bool isInColumns = false;         // its objects lie in tiles, and its members are columns of those
  bool hasTrivialCopy = true;       // copies and moves exist, and only copy the members

  [[nodiscard]] bool is(RecordKind other) const { return kind == other; }
  /// It stands for a class of the library's, and its first member for what that holds or points to.
  [[nodiscard]] bool wrapsFirstMember() const {
    return is(RecordKind::Array) || is(RecordKind::Owner) || is(RecordKind::Hashed);
  }
  /// A span, or a vector that device code only gets from the host.
  [[nodiscard]] bool isView() const { return is(RecordKind::Span) && destructor == nullptr; }
  [[nodiscard]] bool hasVirtualBases() const { return !bases.empty() && bases.front().isVirtual; }
  [[nodiscard]] bool derivesFrom(const Record& other) const;
  [[nodiscard]] bool repeats(const Record* base) const;
  /// Whether dynamic_cast gets from one class to the other in a complete object of this one.
  [[nodiscard]] bool castsDynamically(const Record& from, const Record& to) const;
};

/// The set that this is, or points or refers to, if any.
Record* setIn(const Type* type);
/// The host's bytes can be used on the device as they are.
bool isPlain(const Type* type);

/// A value of this type holds an address.
bool holdsPointers(const Type* type);

/// Can be declared without a value, assigned, and forgotten, all without running code.
bool isSimple(const Type* type);

bool needsDestruction(const Type* type);

/// It is a `part`, or has one among its bases, members or elements.
bool holds(const Type* whole, const Type* part);

bool holdsArrays(const Type* type);

/// The same type if const and volatile are ignored at every level.
bool isSimilar(const Type* left, const Type* right);

/// Converting a pointer or reference to `from` into one to `to` takes a const_cast.
bool losesQualifiers(const Type* from, const Type* to);

/// The type in the words of the source, for messages.
std::string describe(const Type* type);

}  // namespace inlay
