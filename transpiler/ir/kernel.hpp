// Kernels, and how their arguments get from the host to the device.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <inlay/forms.hpp>

#include "ir/input.hpp"
#include "ir/polynomial.hpp"

namespace inlay {

/// Imported members and parameters whose bound object must have an address of its own on the device.
using AddressedObjects = std::set<const void*>;

/// A function that a pointer may lead to, and the number that stands for it on the device.
struct FunctionChoice {
  const Function* function;
  Int number;
  bool isInSet = false;  // so the pointer may also be null
};
/// By the function that a Selector's type names.
using FunctionChoices = std::map<const Function*, std::vector<FunctionChoice>>;

/// How one host value becomes a device value.
struct Transfer {
  using Form = glue::Form;
  struct Member {
    const Field* field;
    std::vector<const Record*> bases;  // the way from the record to the base that has the field
    std::size_t hostOffset;            // of that base
    Transfer* transfer;
  };

  Form form = Form::Bytes;
  const Type* type = nullptr;  // on the device
  HostType host;
  std::string path;                   // as bindings spell it
  const void* declaration = nullptr;  // the imported member or parameter that it is, or is part of
  std::vector<Member> members;
  Transfer* element = nullptr;          // behind a Pointer or a Sequence it may be an ancestor
  std::vector<Transfer*> cases;         // of a Set: a Pointer for each class, which all sets share
  std::vector<FunctionChoice> choices;  // of a Choice
  Extent knownExtent = {};              // what `extent` points to, if the configuration has none
  const Extent* extent = nullptr;
  const Field* extentOwner = nullptr;  // the member that has it: this one, or a wrapper round it
  const Transfer* start = nullptr;     // of a Pointer that only marks a place in the array of another
  std::size_t baseOffset = 0;          // of an argument: where the base that the host passes lies in it
  std::size_t toDiscriminant =
      0;  // of the outermost union in a std::optional or std::variant, in the host's bytes
};

struct Argument {
  Variable* source = nullptr;     // the entry point's parameter, or a global
  Variable* parameter = nullptr;  // the kernel's; null once it is known to need none
  Transfer* transfer = nullptr;   // of a reference, what it refers to; null if the device has no form for it
  bool byAddress = false;         // the object goes to device memory instead of into the parameters
  Variable* uploaded = nullptr;   // what it is in constant memory, in the place of a parameter

  /// For a reference to an interface, the class that the kernel was made for.
  [[nodiscard]] const Record* boundClass() const {
    const Record* record = source->type->isReference() && transfer->form == Transfer::Form::Record
                               ? transfer->type->record
                               : nullptr;
    return record != nullptr && record->isPolymorphic ? record : nullptr;
  }
  [[nodiscard]] bool isReference() const {
    return source->type->isReference() || source->storage == Storage::Host;
  }
};

/// What a kernel does with an argument, or with what a Pointer or a Sequence leads to.
struct HostAccess {
  bool isRead = false;
  bool isWritten = false;      // in the host's memory, so it is copied back
  bool isIndexed = false;      // beyond its first element
  bool isRepeated = false;     // all threads read it, outside the parallel loop
  bool isCopiedFirst = false;  // each thread starts by making its own copy, for a `per_thread` member
  bool isStored = false;       // a pointer of the host's may be made to lead there
  glue::LoopUse use;
  // Of a Pointer or a Set itself.
  bool isAssigned = false;
  unsigned distinct = 0;  // as in glue::Layout
  // Only of an argument.
  bool needsAddress = false;
  bool isScratch = false;                   // each thread writes a copy of its own
  const Variable* scratchInLoop = nullptr;  // that copy, if a parallel loop writes it
};

class HostAccesses {
 public:
  HostAccess& operator[](const Argument& argument) { return accesses_[argument.source]; }
  HostAccess& operator[](const Transfer& pointer) { return accesses_[&pointer]; }
  [[nodiscard]] HostAccess of(const Argument& argument) const { return find(argument.source); }
  [[nodiscard]] HostAccess of(const Transfer& pointer) const { return find(&pointer); }

  /// The objects whose addresses are compared, and that may be one memory on the host though they are
  /// uploaded along two paths. With each pair, whether they start alike, as glue::Forms says.
  std::map<std::pair<const Transfer*, const Transfer*>, bool> compared;
  /// Where the two sides may lie, for each comparison or subtraction of the host's addresses.
  using Relation = std::pair<std::vector<const Transfer*>, std::vector<const Transfer*>>;
  std::vector<Relation> related;
  /// The subtractions of pointers that are uploaded apart. Each has two bits in LoopUse::measuredIn.
  std::vector<Location> distances;
  bool ordersPointers = false;

 private:
  [[nodiscard]] HostAccess find(const void* key) const {
    const auto found = accesses_.find(key);
    return found != accesses_.end() ? found->second : HostAccess{};
  }

  std::map<const void*, HostAccess> accesses_;
};

/// About how many rows or columns a loop has: a constant, or an integer within a parameter of its kernel.
struct LoopCount {
  std::size_t parameter = 0;
  std::size_t offset = 0;
  std::size_t size = 0;  // 0 for a constant
  std::size_t constant = 0;
  std::size_t perThread = 1;  // that are taken together
};

/// An integer within an argument that the kernel takes by value.
struct ArgumentNumber {
  const Variable* source;
  std::vector<const Field*> path;  // imported members
  std::string name;
};

/// A block's own copy of a small array that its threads only update. These are its intrinsics.
struct PrivateCopy {
  Function* clear;
  Function* update;
  Function* merge;
};

/// What keeps the iterations of the parallel loops from conflicting, beside the LoopUse of each access.
struct Independence {
  std::set<Condition> conditions;  // if one fails, a launch runs the loops in order
  std::set<Polynomial> margins;  // likewise if one is negative for the numbers' magnitudes: an index may wrap
  std::map<Polynomial::Symbol, ArgumentNumber> numbers;
  std::uint64_t unordered = 0;  // the loops that cannot be run in order, as bits of a LoopUse
  std::size_t grain = 0;        // the bytes for each stamp, if any access is checked
  bool isRepeatable = false;    // as in glue::Kernel
  std::vector<PrivateCopy> privateCopies;
  bool hasAtomics = false;
  std::vector<std::string> reasons;  // for --explain
};

/// How an entry point uses CUDA's own model of threads.
struct ThreadModel {
  bool isPerThread = false;
  bool needsGrid = false;
  bool synchronises = false;
};

enum class Parallelism : std::uint8_t {
  None,
  OneLoop,  // all threads run the kernel, and share out its loop
  Phases,   // threads must wait for each other, so each loop becomes a kernel, and one thread runs the rest
};

/// An entry point under one set of bindings.
struct Kernel {
  Function* entry = nullptr;  // as imported
  std::string variant;
  Function* function = nullptr;
  std::vector<Argument> arguments;
  std::vector<std::unique_ptr<Transfer>> transfers;
  std::vector<Variable*> assumedConstant;  // globals that a launch must find unchanged
  const Type* result = nullptr;
  std::vector<std::string> substitutions;  // the intrinsics and replacements in effect, in words
  std::vector<std::string> unsequenced;    // the places where the order of operands may matter
  unsigned recursionLimit = 0;             // if real calls recurse
  Strictness strictness;
  ThreadModel threads;
  Parallelism parallelism = Parallelism::None;
  bool takesGraph = false;  // as glue::Kernel says
  bool takesGroups = false;
  bool restricts = false;
  std::set<const Record*> groupedSets;  // a loop takes a list of one class by class
  /// The mutable members, as imported, that only its loops write, and only under a check for conflicts.
  std::set<const Field*> contested;
  std::set<std::string> testedForNull;  // as MembersUsed says
  HostAccesses accesses;
  Independence independence;
  std::set<const Transfer*> overwritten;  // the spans of which it sets every element

  // With phases, `function` is the serial part.
  std::vector<Function*> loops;
  const Type* frame = nullptr;  // what lasts from one to the next
  // As glue::Kernel says.
  glue::Sequencing sequencing = glue::Sequencing::Guessed;
  std::vector<std::vector<std::size_t>> queued;  // the sizes for each loop
  std::vector<unsigned long long> omitted;

  std::string portable;  // for the glue, if the program may specialise it

  std::map<const Function*, std::vector<LoopCount>> counted;  // of a kernel's one loop, in each dimension

  /// Every thread runs the code round the parallel loop, which must then do nothing that could tell.
  [[nodiscard]] bool repeatsSerialCode() const {
    return parallelism == Parallelism::OneLoop && !threads.isPerThread;
  }
  /// A launch need not copy the elements in.
  [[nodiscard]] bool ignoresElements(const Transfer& transfer) const {
    const HostAccess access = accesses.of(transfer);
    if (transfer.form == Transfer::Form::Pointer)
      return !access.isRead && !access.isWritten && !access.isIndexed && transfer.extent == nullptr;
    return transfer.form == Transfer::Form::Sequence && transfer.element->form == Transfer::Form::Bytes &&
           transfer.host.storage == HostType::Storage::Contiguous && !access.isRead &&
           (!access.isWritten || overwritten.contains(&transfer));
  }
  [[nodiscard]] bool hasPhases() const { return parallelism == Parallelism::Phases; }
  [[nodiscard]] std::vector<Function*> functions() const {
    std::vector<Function*> all = loops;
    all.push_back(function);
    return all;
  }
};

using Kernels = std::vector<Kernel>;

/// What every GPU allows a kernel's parameters, less room for pointers and padding.
constexpr std::size_t kParameterBytes = 3584;

constexpr std::size_t kConstantBytes = 65536;

inline std::set<const Function*> globalFunctionsOf(const Kernels& kernels) {
  std::set<const Function*> all;
  for (const Kernel& kernel : kernels) {
    all.insert(kernel.function);
    all.insert(kernel.loops.begin(), kernel.loops.end());
  }
  return all;
}

}  // namespace inlay
