#include "ir/serialise.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/raw_ostream.h>

#include <bit>
#include <deque>
#include <functional>

#include "ir/tree_version.hpp"

namespace inlay {
namespace {

// One list of members serves both directions. Naming all of them makes a new one fail to compile here.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define INLAY_MEMBERS(Node, ...)          \
  void visit(auto& archive, Node& node) { \
    auto& [__VA_ARGS__] = node;           \
    archive(__VA_ARGS__);                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

INLAY_MEMBERS(Location, file, line, column)
INLAY_MEMBERS(Enum::Enumerator, name, value)
INLAY_MEMBERS(Enum, name, underlying, enumerators)
INLAY_MEMBERS(Field, name, type, parent, origin, location, bitWidth, hostBitOffset, alignment, isMutable,
              isReference, isConstant, isIgnored, isIndirect, isSteppedTo, extent, alternative, isCapacity,
              isDiscriminant, isFloatingBits, isVirtualBase)
INLAY_MEMBERS(Intrinsic, kind, text, effect, isBuiltin, isInlays, isSupplied)
INLAY_MEMBERS(Include, header, location, source)
INLAY_MEMBERS(Base, record, hostOffset, isVirtual)
INLAY_MEMBERS(Record, kind, name, displayName, nameHint, location, origin, bases, ancestors,
              repeatedAncestors, hiddenAncestors, fields, cases, tagType, tag, writtenDestructor, destructor,
              constructors, intrinsic, includes, hostSize, hostAlignment, alignment, packing, isComplete,
              hasHostCaptures, isCallable, isPolymorphic, isAbstract, isFinal, namesDerived, isPlain,
              mayLendTailPadding, lendsTailPadding, copiesBitwise, setsLaterMembers, isInColumns,
              hasTrivialCopy)
INLAY_MEMBERS(Type, kind, isConst, isVolatile, isSigned, element, count, name, record, via, enumeration,
              function, field, constant, problem, unqualified)
INLAY_MEMBERS(Variable, name, type, location, storage, value, global, accessor, displayName, inlinedFrom,
              alignment, inlineDepth, isIncidental, inLoopHeader, mayChangeOnHost, isInConstantMemory,
              isStatic, isHeap, isRandomStream, isGridConstant, isRestricted, isPack)
INLAY_MEMBERS(Expr, kind, isPlace, regions, op, cast, dispatch, isImplicit, runsRightToLeft, type, operands,
              variable, field, function, location, problem, inlining, text, integer, floating)
INLAY_MEMBERS(Label, name, mayJumpBack)
INLAY_MEMBERS(Stmt, kind, location, expr, step, entryTest, body, orElse, variable, label, text, isTrailing,
              isWritten, schedule, sharing, packWidth)
INLAY_MEMBERS(Strictness, keepsProducts, mayAlias)
INLAY_MEMBERS(Function, name, displayName, symbol, comment, location, kind, role, signature, origin, parent,
              result, parameters, self, initializer, body, intrinsic, includes, problem, launchBounds,
              strictness, hint, isDefined, isVirtual, isDispatcher, isReplaced, isNative, copiesObject,
              isIndependent)
INLAY_MEMBERS(FunctionChoice, function, number, isInSet)
INLAY_MEMBERS(Transfer::Member, field, bases, hostOffset, transfer)
INLAY_MEMBERS(Argument, source, parameter, transfer, byAddress, uploaded)
INLAY_MEMBERS(PrivateCopy, clear, update, merge)
INLAY_MEMBERS(ThreadModel, isPerThread, needsGrid, synchronises)
INLAY_MEMBERS(PortableKernel, tree, tagsInColumns, recursionLimit, keepsCalls, includes, identifiers, release,
              sourceFiles, mapsLines)
#undef INLAY_MEMBERS

void visit(auto& archive, SourceFile& file) { archive(file.path, file.isLibrary); }

template <class First, class Second>
void visit(auto& archive, std::pair<First, Second>& pair) {
  archive(pair.first, pair.second);
}

void visit(auto& archive, Transfer& transfer) {
  archive(transfer.form, transfer.type, transfer.path, transfer.members, transfer.element, transfer.cases,
          transfer.choices);
}

void visit(auto& archive, Kernel& kernel) {
  archive(kernel.entry, kernel.variant, kernel.function, kernel.arguments, kernel.result, kernel.threads,
          kernel.parallelism, kernel.accesses.related, kernel.independence.grain,
          kernel.independence.privateCopies, kernel.independence.hasAtomics);
}

/// Pointers to these are read as null: they only serve messages and the glue.
template <class T>
concept Omitted = std::same_as<T, char> || std::same_as<T, Diagnostic> || std::same_as<T, Inlining>;

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept Collection = requires(T& items) { items.insert(items.end(), *items.begin()); };

/// A node, a type or a string is written as its number, and in full where that first occurs. Nodes wait in a
/// queue for that, so that long chains need no stack.
class Writer {
 public:
  explicit Writer(const std::vector<Function*>& defined = {}) : defined_(defined.begin(), defined.end()) {}

  void operator()(const auto&... values) { (write(values), ...); }

  std::string finish() {
    for (; !pending_.empty(); pending_.pop_front()) pending_.front()();
    return std::move(bytes_);
  }

 private:
  void write(Number auto number) { llvm::encodeULEB128(static_cast<std::uint64_t>(number), out_); }
  void write(Int number) {
    (*this)(static_cast<std::uint64_t>(number), static_cast<std::uint64_t>(number >> 64));
  }
  void write(double number) { write(std::bit_cast<std::uint64_t>(number)); }
  void write(Regions regions) { write(std::bit_cast<std::uint8_t>(regions)); }

  void write(const std::string& text) {
    const auto [entry, isNew] = strings_.try_emplace(text, strings_.size());
    write(entry->second);
    if (!isNew) return;
    write(text.size());
    out_ << text;
  }

  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }

  template <class T>
  void write(const T& value)
    requires std::is_class_v<T>
  {
    if constexpr (Collection<T>) {
      write(value.size());
      for (const auto& item : value) write(item);
    } else {
      visit(*this, const_cast<T&>(value));
    }
  }

  template <class T>
  void write(const T* node) {
    if constexpr (!Omitted<T>) {
      if (node == nullptr) return write(0);
      const auto [entry, isNew] = numbers_.try_emplace(node, numbers_.size() + 1);
      write(entry->second);
      if (isNew) define(*node);
    }
  }

  void define(const auto& node) {
    pending_.emplace_back([this, &node] { write(node); });
  }

  // A type is whole before anything points to it, since it is interned.
  void define(Type type) {
    type.unqualified = nullptr;
    write(type);
  }

  void define(const Function& function) {
    pending_.emplace_back([this, &function] {
      if (defined_.contains(&function)) return write(function);
      Function declaration = function;
      declaration.initializer = nullptr;
      declaration.body.clear();
      write(declaration);
    });
  }

  std::set<const Function*> defined_;
  std::string bytes_;
  llvm::raw_string_ostream out_{bytes_};
  llvm::StringMap<std::size_t> strings_;
  llvm::DenseMap<const void*, std::size_t> numbers_;
  std::deque<std::function<void()>> pending_;
};

class Reader {
 public:
  Reader(Program& program, std::string_view bytes) : program_(program), rest_(bytes) {}

  void operator()(auto&... values) { (read(values), ...); }

  /// Returns the transfers that it has met.
  std::vector<std::unique_ptr<Transfer>> finish() {
    for (; !pending_.empty(); pending_.pop_front()) pending_.front()();
    return std::move(transfers_);
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw std::runtime_error("its serialised tree is cut short");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::uint64_t number() {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(rest_.data());
    unsigned size = 0;
    const std::uint64_t value = llvm::decodeULEB128(bytes, &size, bytes + rest_.size());
    take(std::max(size, 1U));
    return value;
  }

  template <Number T>
  void read(T& value) {
    value = static_cast<T>(number());
  }
  void read(Int& value) {
    const std::uint64_t low = number();
    value = static_cast<Int>(__uint128_t{number()} << 64 | low);
  }
  void read(double& value) { value = std::bit_cast<double>(number()); }
  void read(Regions& regions) { regions = std::bit_cast<Regions>(static_cast<std::uint8_t>(number())); }

  void read(std::string& text) {
    const std::size_t position = number();
    if (position == strings_.size()) strings_.push_back(take(number()));
    text = strings_.at(position);
  }

  template <class T>
  void read(std::optional<T>& value) {
    if (number() != 0) read(value.emplace());
  }

  template <class T>
  void read(T& value)
    requires std::is_class_v<T>
  {
    if constexpr (Collection<T>) {
      for (std::size_t count = number(); count > 0; --count) {
        typename T::value_type item{};
        read(item);
        value.insert(value.end(), std::move(item));
      }
    } else {
      visit(*this, value);
    }
  }

  template <class T>
  void read(T*& node) {
    if constexpr (!Omitted<std::remove_const_t<T>>) {
      const std::size_t position = number();
      if (position == nodes_.size()) {
        nodes_.emplace_back();
        const void* const made = define(std::type_identity<std::remove_const_t<T>>());
        nodes_[position] = const_cast<void*>(made);
      }
      node = static_cast<T*>(nodes_.at(position));
    }
  }

  template <class T>
  T* later(T* node) {
    pending_.emplace_back([this, node] { read(*node); });
    return node;
  }

  template <class T>
  T* define(std::type_identity<T> /*node*/) {
    return later(program_.create<T>());
  }

  Transfer* define(std::type_identity<Transfer> /*node*/) {
    return later(transfers_.emplace_back(std::make_unique<Transfer>()).get());
  }

  const Type* define(std::type_identity<Type> /*node*/) {
    Type type;
    read(type);
    return program_.intern(type);
  }

  Program& program_;
  std::string_view rest_;
  std::vector<std::string_view> strings_;
  std::vector<void*> nodes_ = {nullptr};
  std::vector<std::unique_ptr<Transfer>> transfers_;
  std::deque<std::function<void()>> pending_;
};

}  // namespace

std::string serialise(const Kernel& kernel, const std::vector<Function*>& functions) {
  Writer writer(functions);
  writer(kernel);
  return writer.finish();
}

Kernel deserialiseKernel(Program& program, std::string_view bytes) {
  Reader reader(program, bytes);
  Kernel kernel;
  reader(kernel);
  kernel.transfers = reader.finish();
  return kernel;
}

std::string serialise(const PortableKernel& kernel) {
  Writer writer;
  writer(kernel);
  return std::string(treeVersion()) + "\n" + writer.finish();
}

PortableKernel deserialisePortable(std::string_view bytes) {
  const auto [version, rest] = llvm::StringRef(bytes).split('\n');
  if (std::string_view(version) != treeVersion()) {
    throw std::runtime_error("its serialised tree has version " + version.str() +
                             ", but the library inlay_specialize reads version " +
                             std::string(treeVersion()) +
                             "; build the program again with the inlay that it runs with");
  }
  Program unused;
  PortableKernel kernel;
  Reader(unused, rest)(kernel);
  return kernel;
}

}  // namespace inlay
