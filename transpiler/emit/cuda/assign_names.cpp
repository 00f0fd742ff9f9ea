#include "emit/cuda/assign_names.hpp"

#include <cctype>

#include "analysis/inventory.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

#include "emit/cuda/reserved_names.inc"

// Those of C++20 and GNU C++ may be ordinary names in a source, and a library's names lose their underscores.
constexpr std::string_view kKeywords = R"(
alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl
concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default delete
do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable
namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
requires return short signed sizeof static static_assert static_cast struct switch template this thread_local throw
true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
size_t threadIdx blockIdx blockDim gridDim warpSize Span Overload Nothing asLvalue tagged untagged tagOf INLAY_FOR
INLAY_FOR_2D INLAY_FOR_CELLS INLAY_FOR_IN_STEP INLAY_FOR_2D_IN_STEP INLAY_FOR_CELLS_IN_STEP
INLAY_FOR_ABREAST INLAY_FOR_RUNS INLAY_FOR_LANES INLAY_USES_PACKS INLAY_RESTRICT INLAY_FIRST INLAY_LANES INLAY_FAIL INLAY_FAILED
FLT_MAX DBL_MAX INLAY_READ_AHEAD INLAY_FRAMES INLAY_BEFORE_EXIT INLAY_FENCE INLAY_CORE INLAY_SAME_ON_CORE uploaded ObjectGraph)";

using Names = std::set<std::string>;

Names wordsOf(std::string_view text) {
  const std::vector<std::string> words = identifiersIn(text);
  return {words.begin(), words.end()};
}

Names globalsIn(const Intrinsic& intrinsic) {
  return intrinsic.text.starts_with('.') ? Names() : wordsOf(intrinsic.text);
}

bool isReservedEverywhere(const std::string& name) {
  static const Names kReserved = wordsOf(std::string(kKeywords) + std::string(kMacros));
  return kReserved.contains(name) ||
         ((name.starts_with("inlay_") || name.starts_with("CUDA")) && !name.ends_with('_'));
}

/// For each name that is wanted very often, the suffix from which to look for a free one.
using Suffixes = std::map<std::string, int>;

/// The first of `wishes` that is free, or else the last with a suffix.
template <class IsTaken>
std::string choose(const std::vector<std::string>& wishes, const IsTaken& isTaken,
                   Suffixes* suffixes = nullptr) {
  constexpr int kReusedSuffixes = 20;
  for (const std::string& wish : wishes) {
    if (!isTaken(wish)) return wish;
  }
  const std::string& stem = wishes.back();
  if (isReservedGlobally(stem) && !isTaken(stem + "_")) return stem + "_";
  const bool endsInDigit = std::isdigit(stem.back()) != 0 || isReservedEverywhere(stem + "2");
  for (int number = 2;; ++number) {
    if (number > kReusedSuffixes && suffixes != nullptr)
      number = (*suffixes)[stem] = std::max(number, (*suffixes)[stem]);
    std::string name = stem + (endsInDigit ? "_" : "") + std::to_string(number);
    if (!isTaken(name)) return isReservedEverywhere(name) ? name + "_" : name;
    if (isReservedEverywhere(name) && !isTaken(name + "_")) return name + "_";
  }
}

/// Joins the words and numbers of `text` with underscores.
std::string asIdentifier(const std::string& text) {
  std::string name;
  for (const char c : inAscii(text)) {
    if (isIdentifierCharacter(c)) {
      name += c;
    } else if (!name.empty() && !name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.ends_with('_') && !text.ends_with('_')) name.pop_back();
  return name;
}

/// Tells types apart as overload resolution does in the .cu, ignoring const and references.
std::string overloadKey(const Type* type) {
  type = type->withoutReference();
  if (type->record != nullptr && type->record->isView()) {
    const Type* element = type->record->fields[0]->type->element;
    return std::string(element->isConst ? "<const " : "<") + overloadKey(element) + ">";
  }
  if (type->is(TypeKind::Selector)) return "int";
  if (type->element != nullptr) return overloadKey(type->element) + "*";
  return type->record != nullptr ? type->record->name : describe(type->unqualified);
}

std::string overloadKey(const Function& function) {
  std::string key;
  for (const Variable* parameter : function.parameters) key += overloadKey(parameter->type) + ",";
  return key;
}

void collectFields(const Record& record, std::vector<Field*>& fields) {
  for (const Base& base : record.bases) collectFields(*base.record, fields);
  fields.insert(fields.end(), record.fields.begin(), record.fields.end());
}

/// A local's name is visible from its declaration to the end of its scope.
struct Span {
  Variable* variable;
  std::size_t first;
  std::size_t last;
};

void collectSpans(const Block& block, std::size_t& clock, std::vector<Span>& spans) {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Stmt& stmt = *block[i];
    if (stmt.variable != nullptr) {
      open.push_back(spans.size());
      spans.push_back({stmt.variable, ++clock, 0});
    }
    collectSpans(stmt.body, clock, spans);
    collectSpans(stmt.orElse, clock, spans);
    for (std::size_t ending = stmt.is(StmtKind::ParallelFor) ? 1 : headerLength(block, i); ending > 0;
         --ending) {
      spans[open.back()].last = clock;
      open.pop_back();
    }
  }
  for (const std::size_t position : open) spans[position].last = clock;
}

/// What a person would call a local whose own name is taken, best first.
std::vector<std::string> otherNamesFor(const Variable& variable) {
  const std::string& name = variable.name;
  const Type* type = variable.type->withoutReference();
  const Record* record = (type->is(TypeKind::Pointer) ? type->element : type)->record;
  if (type->isIntegral() && (name == "i" || name == "j" || name == "k")) return {"j", "k", "m"};
  std::vector<std::string> names;
  if (record != nullptr && name == "self") names.push_back(lowerFirst(record->origin->name));
  if (const Function* home = variable.inlinedFrom) {
    const bool isOfClass = home->parent != nullptr && !home->parent->is(RecordKind::Closure);
    if (isOfClass) names.push_back(lowerFirst(home->parent->origin->name) + "_" + name);
    if (home->displayName != "lambda") names.push_back(home->origin->name + "_" + name);
  }
  if (variable.isIncidental && variable.inlinedFrom == nullptr && !name.ends_with("value"))
    names.push_back(name + "_value");
  return names;
}

class Namer {
 public:
  Namer(const Reached& reached, Names foreign)
      : kernels_(reached.kernels),
        graph_(reached.graph),
        inventory_(reached.inventory),
        globals_(std::move(foreign)) {
    for (const Function* function : graph_.intrinsics()) intrinsics_.merge(globalsIn(*function->intrinsic));
    for (const Record* record : inventory_.records) {
      if (record->intrinsic) types_.merge(wordsOf(record->intrinsic->text));
    }
    globals_.insert(intrinsics_.begin(), intrinsics_.end());
    globals_.insert(types_.begin(), types_.end());
  }

  Overloads run() {
    nameKernels();
    nameTypes();
    chooseOverloads();
    nameMembers();
    nameFunctionsAndConstants();
    for (Function* function : graph_.functions()) nameLocals(*function);
    return std::move(overloads_);
  }

 private:
  std::string claim(const std::vector<std::string>& wishes) {
    const std::string name = choose(
        wishes, [&](const std::string& wish) { return globals_.contains(wish) || isReservedGlobally(wish); },
        &suffixes_);
    globals_.insert(name);
    return name;
  }

  void nameKernels() {
    std::map<std::string, std::set<const Function*>> entries;
    for (const Kernel& kernel : kernels_) entries[kernel.entry->name].insert(kernel.entry);
    for (const Kernel& kernel : kernels_) {
      const bool isUnique = entries[kernel.entry->name].size() == 1;
      std::string name = isUnique ? kernel.entry->name : asIdentifier(kernel.entry->displayName);
      if (!kernel.variant.empty()) name += "_" + asIdentifier(kernel.variant);
      kernel.function->name = claim({isReservedGlobally(name) ? name + "_kernel" : name});
      for (Function* function : kernel.functions()) function->symbol.clear();
      for (std::size_t i = 0; i < kernel.loops.size(); ++i)
        kernel.loops[i]->name = claim({kernel.function->name + "_loop" + std::to_string(i + 1)});
    }
  }

  void nameTypes() {
    for (Enum* enumeration : inventory_.enums) {
      types_.insert(enumeration->name = claim({enumeration->name}));
      Names taken;
      for (Enum::Enumerator& enumerator : enumeration->enumerators) {
        taken.insert(enumerator.name = choose({enumerator.name}, [&](const std::string& wish) {
                       return taken.contains(wish) || isReservedEverywhere(wish);
                     }));
      }
    }
    std::map<std::string, int> namesakes;
    for (const Record* record : inventory_.records) ++namesakes[record->name];
    for (const bool users : {true, false}) {
      for (Record* record : inventory_.records) {
        if (record->isView() || record->location.inUserCode() != users) continue;
        const bool needsHint = !record->nameHint.empty() && namesakes[record->name] > 1;
        record->name = record->intrinsic
                           ? record->intrinsic->text
                           : claim({needsHint ? record->name + "_" + record->nameHint : record->name});
        types_.insert(record->name);
      }
    }
  }

  void chooseOverloads() {
    Names signatures;
    Names mutableMembers;
    for (Function* function : graph_.functions()) {
      if (function->symbol.empty()) continue;
      const auto isOwnClass = [](const Variable* parameter) {
        const Record* record = parameter->type->withoutReference()->record;
        return record != nullptr && !record->intrinsic && !record->isView();
      };
      const bool isMember = function->isMemberOperator();
      const Type* first = function->parameters[0]->type->withoutReference();
      const bool fits = isMember ? isOwnClass(function->parameters[0])
                                 : std::ranges::any_of(function->parameters, isOwnClass);
      if (!fits || !signatures
                        .insert(function->symbol + overloadKey(*function) +
                                (isMember && first->isConst ? "const" : ""))
                        .second) {
        function->symbol.clear();
      } else if (isMember) {
        withCode_.insert(first->record);
        if (!first->isConst) mutableMembers.insert(function->symbol + overloadKey(first));
      }
    }
    for (Function* function : graph_.functions()) {
      const bool isConstMember =
          function->isMemberOperator() && function->parameters[0]->type->element->isConst;
      if (isConstMember &&
          mutableMembers.contains(function->symbol + overloadKey(function->parameters[0]->type)))
        overloads_.shadowed.insert(function);
    }
    for (Record* record : inventory_.records) {
      if (!record->constructors.empty() || record->destructor != nullptr) withCode_.insert(record);
      unsigned tags = 0;
      for (Function* constructor : record->constructors) {
        const bool looksLikeCopy = overloadKey(*constructor) == record->name + ",";
        const bool moves = looksLikeCopy && constructor->parameters[0]->type->is(TypeKind::RvalueReference);
        const bool isNew =
            (!looksLikeCopy || constructor->copiesObject) &&
            signatures.insert(record->name + "(" + overloadKey(*constructor) + (moves ? "&&" : "")).second;
        if (!isNew) overloads_.tags[constructor] = ++tags;
        constructor->copiesObject = looksLikeCopy && isNew;
      }
    }
  }

  // Inside a member function, a member hides a global of the same name.
  void nameMembers() {
    std::set<const Field*> seenByCode;
    for (const Record* record : withCode_) {
      std::vector<Field*> fields;
      collectFields(*record, fields);
      seenByCode.insert(fields.begin(), fields.end());
    }
    for (const Record* record : inventory_.records) {
      if (record->intrinsic) continue;
      Names taken;
      for (Field* field : record->fields) {
        if (field->name.empty()) continue;
        taken.insert(field->name = choose({field->name}, [&](const std::string& wish) {
                       return taken.contains(wish) || types_.contains(wish) || isReservedEverywhere(wish) ||
                              (seenByCode.contains(field) && intrinsics_.contains(wish));
                     }));
        if (seenByCode.contains(field)) globals_.insert(field->name);
      }
    }
  }

  void nameFunctionsAndConstants() {
    std::vector<Function*> functions;
    std::ranges::remove_copy_if(graph_.functions(), std::back_inserter(functions), &Function::isLibrary);
    std::ranges::copy_if(graph_.functions(), std::back_inserter(functions), &Function::isLibrary);
    const std::set<const Function*> kernels = globalFunctionsOf(kernels_);
    std::erase_if(functions, [&](const Function* function) {
      return function->self != nullptr || !function->symbol.empty() || kernels.contains(function);
    });
    std::map<std::string, int> namesakes;
    for (const Function* function : functions) ++namesakes[function->name];
    // A method makes way for the variable that is named after its result.
    for (const Function* function : graph_.functions()) {
      forEachStmt(function->body, [&](const Stmt* stmt) {
        const Function* callee = stmt->is(StmtKind::Declare) ? stmt->expr->function : nullptr;
        if (callee != nullptr && callee->name == stmt->variable->name && !stmt->variable->isIncidental)
          ++namesakes[callee->name];
      });
    }
    for (Variable* variable : graph_.deviceVariables()) variable->name = claim({variable->name});
    for (Variable* constant : graph_.constants()) constant->name = claim({constant->name});
    for (Function* function : functions) {
      const bool hasOwner =
          function->parent != nullptr && function->origin->kind != FunctionKind::Constructor;
      const std::string qualified =
          hasOwner ? function->parent->origin->name + "_" + function->name : function->name;
      function->name = claim({namesakes[function->name] > 1 ? qualified : function->name,
                              isIdentifier(qualified) ? qualified : function->name});
    }
  }

  void nameLocals(Function& function) {
    Names outer;
    forEachExpr(function, [&](const Expr* expr) {
      if (expr->is(ExprKind::Call) && expr->function->symbol.empty()) outer.insert(expr->function->name);
      if (expr->is(ExprKind::Intrinsic)) outer.merge(globalsIn(*expr->function->intrinsic));
      if (expr->variable != nullptr && expr->variable->storage >= Storage::Constant)
        outer.insert(expr->variable->name);
    });
    std::vector<Span> spans;
    spans.reserve(function.parameters.size());
    std::size_t clock = 0;
    for (Variable* parameter : function.parameters) spans.push_back({parameter, ++clock, SIZE_MAX});
    collectSpans(function.body, clock, spans);
    std::ranges::sort(spans, {},
                      [](const Span& span) { return std::pair(span.variable->inlineDepth, span.first); });
    std::map<std::string, std::vector<Span>> holders;
    Suffixes suffixes;
    Names wanted;
    for (const Span& span : spans) wanted.insert(span.variable->name);
    for (const Span& span : spans) {
      std::vector<std::string> wishes = otherNamesFor(*span.variable);
      std::erase_if(wishes,
                    [&](const std::string& wish) { return wanted.contains(wish) || !isIdentifier(wish); });
      // In another function's body, `self` would seem to be that one's object.
      const bool isOthersObject = span.variable->name == "self" && span.variable->inlinedFrom != nullptr &&
                                  span.variable->storage == Storage::Local &&
                                  span.variable->type->isReference();
      if (!isOthersObject) wishes.insert(wishes.begin(), span.variable->name);
      wishes.push_back(span.variable->name);
      span.variable->name = choose(
          wishes,
          [&](const std::string& wish) {
            const auto overlaps = [&](const Span& other) {
              return other.first <= span.last && span.first <= other.last;
            };
            return outer.contains(wish) || types_.contains(wish) || isReservedEverywhere(wish) ||
                   std::ranges::any_of(holders[wish], overlaps);
          },
          &suffixes);
      holders[span.variable->name].push_back(span);
    }
    Names labels;
    forEachStmt(function.body, [&](const Stmt* stmt) {
      if (!stmt->is(StmtKind::Label)) return;
      labels.insert(
          stmt->label->name = choose(
              {stmt->label->name},
              [&](const std::string& wish) { return labels.contains(wish) || isReservedEverywhere(wish); },
              &suffixes));
    });
  }

  const Kernels& kernels_;
  const CallGraph& graph_;
  const Inventory& inventory_;
  Names globals_;
  Suffixes suffixes_;
  Names types_;
  Names intrinsics_;
  std::set<const Record*> withCode_;
  Overloads overloads_;
};

}  // namespace

bool isReservedGlobally(const std::string& name) {
  static const Names kReserved = wordsOf(std::string(kGlobals) + " main");
  const bool isCudas =
      name.size() > 4 && name.starts_with("cuda") && std::isupper(name[4]) != 0 && !name.ends_with('_');
  return isReservedEverywhere(name) || kReserved.contains(name) || isCudas;
}

std::optional<std::string> Overloads::tagType(const Function& function) const {
  const auto tag = tags.find(&function);
  return tag != tags.end() ? std::optional("Overload<" + std::to_string(tag->second) + ">") : std::nullopt;
}

void nameSuppliedFunctions(const Kernels& kernels, std::set<std::string> taken) {
  const CallGraph graph(kernels);
  for (Function* function : graph.intrinsics()) {
    Intrinsic& intrinsic = *function->intrinsic;
    if (!intrinsic.isSupplied) continue;
    intrinsic.text = choose({intrinsic.text}, [&](const std::string& wish) {
      return taken.contains(wish) || isReservedGlobally(wish);
    });
    taken.insert(intrinsic.text);
  }
}

Overloads assignNames(const Reached& reached, const std::set<std::string>& foreign) {
  return Namer(reached, foreign).run();
}

}  // namespace inlay
