#include "emit/cuda/cuda_file.hpp"

#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <ranges>

#include "analysis/inventory.hpp"
#include "emit/cuda/bindings_comment.hpp"
#include "emit/cuda/function_printer.hpp"
#include "emit/cuda/line_directives.hpp"
#include "emit/cuda/preamble.hpp"
#include "emit/cuda/spell.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "resumable/limit_recursion.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// The sets, which hold nothing, then the user's records with what they contain, and then the others.
std::vector<const Record*> inReadingOrder(const std::vector<Record*>& records) {
  std::set<const Record*> users;
  for (const Record* record : records | std::views::reverse) {
    if (!record->location.inUserCode() && !users.contains(record)) continue;
    users.insert(record);
    for (const Base& base : record->bases) users.insert(base.record);
    for (const Field* field : record->fields) users.insert(field->type->withoutArrays()->record);
  }
  std::vector<const Record*> ordered;
  for (const int rank : {0, 1, 2}) {
    std::ranges::copy_if(records, std::back_inserter(ordered), [&](const Record* record) {
      return rank == (record->is(RecordKind::Set) ? 0 : users.contains(record) ? 1 : 2);
    });
  }
  return ordered;
}

class FilePrinter {
 public:
  FilePrinter(const Reached& reached, const Overloads& overloads, const PrintOptions& options)
      : kernels_(reached.kernels),
        overloads_(overloads),
        options_(options),
        graph_(reached.graph),
        inventory_(reached.inventory),
        globals_(globalFunctionsOf(kernels_)) {}

  CudaFile print(const std::string& title, const std::vector<std::string>& includes) {
    for (Function* function : graph_.functions()) members_[ownerOf(*function)].push_back(function);
    for (const Enum* enumeration : inventory_.enums) printEnum(*enumeration);
    const std::set<const Record*> needed = recordsBeforeKernels();
    std::vector<const Record*> later;
    for (const Record* record : inReadingOrder(inventory_.records))
      needed.contains(record) || options_.mapsLines ? printRecord(*record) : later.push_back(record);
    const std::vector<std::string> types = std::exchange(parts_, {});
    for (const Record* record : later) printRecord(*record);
    const std::vector<std::string> laterTypes = std::exchange(parts_, {});
    needs_.overload |= !overloads_.tags.empty();
    std::vector<std::string> top = {title};
    const auto add = [&](std::vector<std::string>& all, const std::vector<std::string>& more) {
      all.insert(all.end(), more.begin(), more.end());
    };

    printConstants();
    printDeviceVariables();
    printSupplied();
    printPrototypes();
    std::vector<std::string> kernels;
    std::ranges::transform(kernels_, std::back_inserter(kernels),
                           [&](const Kernel& kernel) { return printKernel(kernel); });
    PreambleNeeds ofKernels = needs_;
    const std::vector<std::string> functions = printFunctions();

    ofKernels.narrowIndex = needs_.narrowIndex;
    const bool waits =
        needs_.words.contains("inlay_stop_if_failed") || needs_.words.contains("inlay_stop_if_lane_failed");

    // Each helper comes as late as it can, but a #line would count on through those after it.
    std::set<std::string> printed;
    const auto newHelpers = [&](PreambleNeeds& needs, bool withLate) {
      std::vector<std::string> helpers = printHelpers(needs, withLate);
      if (waits && needs.words.contains("INLAY_FAIL") && needs.words.insert("inlay_fence_failures").second)
        helpers = printHelpers(needs, withLate);
      std::erase_if(helpers, [&](const std::string& helper) { return !printed.insert(helper).second; });
      return helpers;
    };
    const std::vector<std::string> early =
        newHelpers(options_.mapsLines ? needs_ : ofKernels, options_.mapsLines);
    std::vector<std::string> rest = newHelpers(needs_, false);
    if (!laterTypes.empty()) rest.push_back(options_.format(join(laterTypes, "\n"), true));
    if (!functions.empty()) rest.push_back(layOut(join(functions, "\n")));
    add(rest, newHelpers(needs_, true));
    add(top, printForTypes(inventory_, needs_, includes));
    if (!types.empty()) top.push_back(options_.format(join(types, "\n"), true));
    add(top, early);
    if (!parts_.empty()) top.push_back(options_.format(join(parts_, "\n"), true));
    CudaFile file{join(top, "\n"), needs_.failures, {}, options_.mapsLines, needs_.words};
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const std::size_t begin = (file.text += "\n").size();
      file.extents[&kernels_[i]] = {begin, (file.text += layOut(kernels[i])).size()};
    }
    for (const std::string& text : rest) file.text += "\n" + text;
    return file;
  }

 private:
  /// The user's, and those that the kernels and the declarations before them name.
  std::set<const Record*> recordsBeforeKernels() const {
    std::vector<const Record*> records;
    std::ranges::copy_if(inventory_.records, std::back_inserter(records), [](const Record* record) {
      return record->location.inUserCode() || record->is(RecordKind::Set);
    });
    const auto add = [&](const Type* type) {
      while (type->element != nullptr) type = type->element;
      if (type->record != nullptr) records.push_back(type->record);
    };
    const auto addSignature = [&](const Function* function) {
      add(function->result);
      for (const Variable* parameter : function->parameters) add(parameter->type);
    };
    const auto addUses = [&](const Expr* expr) { add(expr->type); };
    for (Function* function : graph_.functions()) {
      if (hasPrototype(function) || globals_.contains(function)) addSignature(function);
      if (!globals_.contains(function)) continue;
      forEachExpr(*function, addUses);
      forEachStmt(function->body,
                  [&](const Stmt* stmt) { stmt->variable != nullptr ? add(stmt->variable->type) : void(); });
    }
    std::ranges::for_each(suppliedIn(graph_), addSignature);
    for (const Variable* constant : graph_.constants()) forEachExpr(constant->value, addUses);
    for (const Variable* variable : graph_.deviceVariables()) add(variable->type);
    std::set<const Record*> needed;
    while (!records.empty()) {
      const Record* record = records.back();
      records.pop_back();
      if (!needed.insert(record).second) continue;
      for (const Base& base : record->bases) records.push_back(base.record);
      for (const Field* field : record->fields) add(field->type);
    }
    return needed;
  }

  /// It is called before it is defined.
  bool hasPrototype(const Function* function) const {
    const auto isGlobal = [&](const Function* caller) { return globals_.contains(caller); };
    return ownerOf(*function) == nullptr && !isGlobal(function) &&
           (graph_.isRecursive(function) || std::ranges::any_of(graph_.callersOf(function), isGlobal));
  }

  /// A directive cannot stand inside a macro's arguments, so a statement that has one stays on one line.
  std::string layOut(const std::string& functions) const {
    return options_.mapsLines ? withoutNeedlessDirectives(options_.format(functions, false))
                              : options_.format(functions, true);
  }

  std::string signature(Function& function, bool isQualified) const {
    // CUDA's optimiser can take for ever to inline a function into itself.
    const bool staysCall =
        function.hint == InlineHint::Never || (graph_.isRecursive(&function) && countsDepth(function));
    const char* inlining = staysCall                                      ? "__noinline__ "
                           : function.hint == InlineHint::Always          ? "__forceinline__ "
                           : ownerOf(function) != nullptr && !isQualified ? ""
                                                                          : "inline ";
    return std::string("__device__ ") + inlining + printSignature(function, overloads_, isQualified);
  }

  std::string define(Function& function, const std::string& head) {
    return (options_.mapsLines ? lineDirective(sourceLine(function)) : "") + head +
           printBody(function, needs_, overloads_, declarations_[&function], options_.mapsLines);
  }

  void printEnum(const Enum& enumeration) {
    std::vector<std::string> enumerators;
    Int next = 0;
    for (const auto& [name, value] : enumeration.enumerators) {
      const bool isLarge = value > INT32_MAX || value <= INT32_MIN;
      enumerators.push_back(
          value == next
              ? name
              : name + " = " + (isLarge ? spellInteger(enumeration.underlying, value) : decimal(value)));
      next = value + 1;
    }
    const std::string underlying =
        enumeration.underlying->name == "int" ? "" : " : " + spell(enumeration.underlying);
    parts_.push_back("enum class " + enumeration.name + underlying + " {" + join(enumerators) + "};\n");
  }

  static std::string keywordOf(const Record& record) {
    return record.is(RecordKind::Union) ? "union " : "struct ";
  }

  std::string declareAhead(const Type* type) {
    if (type->element != nullptr) return declareAhead(type->element);
    const Record* record = type->record;
    if (record != nullptr && (record->isView() || record->is(RecordKind::Column)))
      return declareAhead(record->fields[0]->type);
    return record != nullptr && !record->intrinsic && declared_.insert(record).second
               ? keywordOf(*record) + record->name + ";\n"
               : "";
  }

  /// The constructors that C++ would no longer supply, now that the struct has some.
  std::string defaultedMembers(const Record& record) {
    needs_.overload |= record.setsLaterMembers;
    const std::string& name = record.name;
    // A specialised kernel keeps the layouts, and so the constructors, of code that it no longer has.
    std::vector<Function*> printed;
    std::ranges::copy_if(record.constructors, std::back_inserter(printed), [&](const Function* constructor) {
      return std::ranges::count(members_[&record], constructor) != 0;
    });
    const auto has = [&](const auto& test) { return std::ranges::any_of(printed, test); };
    const auto copies = [](const Function* constructor) {
      return constructor->copiesObject && constructor->parameters[0]->type->is(TypeKind::Reference);
    };
    const bool holdsObjects =
        record.is(RecordKind::Union) && !std::ranges::all_of(record.fields, isSimple, &Field::type);
    std::string text;
    if (printed.empty() && !record.constructors.empty())
      text += "__device__ explicit " + name + "(void*, void*);\n";
    if (!record.constructors.empty() && !has([&](const Function* constructor) {
          return constructor->parameters.empty() && !overloads_.tags.contains(constructor);
        })) {
      text += holdsObjects ? "__device__ " + name + "() {}\n" : name + "() = default;\n";
    }
    if (has(&Function::copiesObject) && !has(copies)) text += name + "(const " + name + "&) = default;\n";
    // Otherwise the compiler could move it to another address as it is passed or returned. CUDA's still does
    // if the constructor is deleted.
    if (!record.constructors.empty() && !has(&Function::copiesObject) && !record.copiesBitwise &&
        record.destructor == nullptr) {
      text += "__device__ " + name + "(const " + name + "&);  // never called\n";
    }
    for (std::size_t i = 0; record.setsLaterMembers && i < record.fields.size(); ++i) {
      const Field& field = *record.fields[i];
      if (i == 0) text += name + "() = default;\n";
      if (field.type->is(TypeKind::Array) || field.name.empty()) continue;
      text += "__device__ constexpr " + name + "(Overload<" + std::to_string(i) + ">, " +
              spell(field.type, "value") + ") : " + field.name + "(value) {}\n";
    }
    if (has(&Function::copiesObject)) text += name + "& operator=(const " + name + "&) = default;\n";
    // One that nothing calls still decides the layout.
    if (record.destructor != nullptr ? std::ranges::count(members_[&record], record.destructor) == 0
                                     : record.is(RecordKind::Union) &&
                                           std::ranges::any_of(record.fields, needsDestruction, &Field::type))
      text += "__device__ ~" + name + "() {}\n";
    return text;
  }

  void printRecord(const Record& record) {
    const std::string& name = record.name;
    const auto sizeCheck = [&](std::size_t size, std::size_t alignment) {
      return "static_assert(sizeof(" + name + ") == " + std::to_string(size) + " && alignof(" + name +
             ") == " + std::to_string(alignment) + ", " +
             stringLiteral(record.displayName + " must be laid out as the host expects") + ");\n";
    };
    if (record.intrinsic) return parts_.push_back(sizeCheck(record.hostSize, record.hostAlignment));
    if (record.isView()) return;
    if (record.is(RecordKind::Column)) return;
    const bool isKnown = !declared_.insert(&record).second;
    if (!record.isComplete) return isKnown ? void() : parts_.push_back(keywordOf(record) + name + ";\n");

    std::string ahead;
    std::string members;
    bool lendsPadding = record.lendsTailPadding;
    for (const Field* field : record.fields) {
      ahead += declareAhead(field->type);
      members += (field->alignment != 0 ? "alignas(" + std::to_string(field->alignment) + ") " : "") +
                 (field->isMutable ? "mutable " : "") + spell(field->type, field->name) +
                 (field->bitWidth ? " : " + std::to_string(*field->bitWidth) : "");
      const bool isMarked = !field->bitWidth && std::exchange(lendsPadding, false);
      members +=
          isMarked ? "{};  // an initialiser lets derived structs use the padding, as on the host\n" : ";\n";
    }
    std::string functions = defaultedMembers(record);
    for (Function* function : members_[&record]) {
      for (const Variable* parameter : function->parameters) ahead += declareAhead(parameter->type);
      ahead += declareAhead(function->result);
      functions += signature(*function, false) + ";\n";
    }
    std::vector<std::string> bases;
    bases.reserve(record.bases.size());
    for (const Base& base : record.bases) bases.push_back(spell(*base.record));
    if (record.is(RecordKind::Set)) {
      std::vector<std::string> names;
      std::ranges::transform(record.cases, std::back_inserter(names), &Record::name);
      ahead += "// Stands for one of: " + join(names) + ".\n";
    }
    std::string text = keywordOf(record) +
                       (record.alignment != 0 ? "alignas(" + std::to_string(record.alignment) + ") " : "") +
                       name + (bases.empty() ? "" : " : " + join(bases)) + " {\n" + members +
                       (members.empty() || functions.empty() ? "" : "\n") + functions + "};\n";
    if (record.packing != 0)
      text = "#pragma pack(push, " + std::to_string(record.packing) + ")\n" + text + "#pragma pack(pop)\n";
    const bool onlyRenamesBase = bases.size() == 1 && record.fields.empty();
    if (isFilledByHost(record) && ((!bases.empty() && !onlyRenamesBase) || record.packing != 0))
      text += sizeCheck(layoutOf(record).size, layoutOf(record).alignment);
    parts_.push_back(ahead + text);
  }

  bool isFilledByHost(const Record& record) const {
    return std::ranges::any_of(kernels_, [&](const Kernel& kernel) {
      return std::ranges::any_of(kernel.transfers, [&](const auto& transfer) {
        return transfer->type->withoutArrays()->record == &record;
      });
    });
  }

  void printConstants() {
    if (graph_.constants().empty()) return;
    // A number that is only read needs no place in device memory.
    std::map<const Variable*, int> addressUses;
    graph_.forEachExpr([&](const Expr* expr) {
      const Variable* variable = (expr->is(ExprKind::Load) ? expr->operand() : expr)->variable;
      if (variable != nullptr && variable->storage == Storage::Constant)
        addressUses[variable] += expr->is(ExprKind::Load) ? -1 : 1;
    });
    std::string text;
    for (const Variable* constant : graph_.constants()) {
      const Type* type = constant->type;
      const bool isNumber = type->isScalar() && !type->is(TypeKind::Pointer) && addressUses[constant] == 0;
      const std::string declaration = spell(type, constant->name);
      const bool saysConst =
          declaration.starts_with("const ") && !type->withoutArrays()->is(TypeKind::Pointer);
      if (constant->isInConstantMemory && !isNumber) {
        text += "__constant__ " + declaration +
                ExpressionPrinter(needs_, overloads_, nullptr).initializer(*constant->value, type) + ";\n";
        continue;
      }
      text += (isNumber ? "constexpr " : "__device__ constexpr ") +
              declaration.substr(saysConst ? std::string_view("const ").size() : 0) +
              ExpressionPrinter(needs_, overloads_, nullptr).initializer(*constant->value, type) + ";\n";
    }
    if (!text.empty()) parts_.push_back(text);
  }

  /// Shared memory that only one function uses is declared there.
  void printDeviceVariables() {
    std::string text;
    for (const Variable* variable : graph_.deviceVariables()) {
      const std::string alignment =
          variable->alignment != 0 ? "alignas(" + std::to_string(variable->alignment) + ") " : "";
      const std::string declaration = spell(variable->type, variable->name);
      if (variable->storage == Storage::Uploaded) {
        text += "__constant__ " + declaration.substr(std::string_view("const ").size()) + ";\n";
        continue;
      }
      std::vector<const Function*> users;
      std::ranges::copy_if(graph_.functions(), std::back_inserter(users), [&](const Function* function) {
        return mentions(function->body, variable) || mentions(function->initializer, variable);
      });
      (users.size() == 1 && users[0]->initializer == nullptr ? declarations_[users[0]] : text) +=
          alignment + "__shared__ " + declaration + ";\n";
    }
    if (!text.empty()) parts_.push_back(text);
  }

  void printSupplied() {
    for (const Function* function : suppliedIn(graph_)) {
      std::vector<std::string> parameters;
      parameters.reserve(function->parameters.size());
      for (const Variable* parameter : function->parameters)
        parameters.push_back(spell(parameter->type, parameter->name == "unnamed" ? "" : parameter->name));
      const std::string macro = macroOf(*function);
      parts_.push_back("// " + commentText(function->displayName) +
                       ": each launch supplies the body.\n__device__ inline " +
                       spell(function->result, function->intrinsic->text + "(" + join(parameters) + ")") +
                       " {\n#ifdef " + macro + "\n#include " + macro +
                       "\n#else\n__trap();\n__builtin_unreachable();\n#endif\n}\n");
    }
  }

  void printPrototypes() {
    std::string prototypes;
    for (Function* function : graph_.functions()) {
      if (hasPrototype(function)) prototypes += signature(*function, true) + ";\n";
    }
    if (!prototypes.empty()) parts_.push_back(prototypes);
  }

  std::vector<std::string> printFunctions() {
    std::vector<std::string> definitions;
    for (Function* function : graph_.functions()) {
      if (globals_.contains(function)) continue;
      const bool hasOrigin =
          (function->location.file != nullptr && !function->isNative) || function->isDispatcher;
      const std::string text =
          !hasOrigin
              ? ""
              : "// " +
                    commentText(function->displayName +
                                (function->isLibrary() ? "" : " (" + function->location.brief() + ")")) +
                    "\n";
      definitions.push_back(text + commentOf(*function) + define(*function, signature(*function, true)));
    }
    return definitions;
  }

  std::string printKernel(const Kernel& kernel) {
    Function& function = *kernel.function;
    std::string text = commentOf(function) + describeBindings(kernel);
    if (kernel.sequencing == glue::Sequencing::Straight) {
      for (Function* loop : kernel.loops) text += define(*loop, printKernelSignature(*loop)) + "\n";
      return text + "// Runs on one thread, after the loops above.\n" +
             define(function, printKernelSignature(function));
    }
    if (kernel.sequencing == glue::Sequencing::Queued) {
      text += "// Runs on one thread, before the loops below and again after them.\n";
    } else if (!kernel.loops.empty()) {
      text +=
          "// Runs on one thread. It returns to have the loop `frame.due` run, and is then launched again.\n";
    }
    text += define(function, printKernelSignature(function));
    for (Function* loop : kernel.loops) text += "\n" + define(*loop, printKernelSignature(*loop));
    return text;
  }

  static std::string commentOf(const Function& function) {
    std::string text;
    for (const std::string& line : function.comment) text += "// " + line + "\n";
    return text;
  }

  const Kernels& kernels_;
  const Overloads& overloads_;
  const PrintOptions& options_;
  const CallGraph& graph_;
  const Inventory& inventory_;
  std::set<const Function*> globals_;
  std::map<const Record*, std::vector<Function*>> members_;
  PreambleNeeds needs_;
  std::vector<std::string> parts_;
  std::set<const Record*> declared_;
  std::map<const Function*, std::string> declarations_;
};

}  // namespace

std::vector<const Function*> suppliedIn(const CallGraph& graph) {
  std::vector<const Function*> found;
  std::ranges::copy_if(graph.intrinsics(), std::back_inserter(found),
                       [](const Function* function) { return function->intrinsic->isSupplied; });
  return found;
}

std::string macroOf(const Function& supplied) { return "INLAY_BODY_" + supplied.intrinsic->text; }

CudaFile printCuda(const Reached& reached, const Overloads& overloads,
                   const std::vector<std::string>& includes, const PrintOptions& options) {
  std::vector<std::string> names;
  names.reserve(options.sourceFiles.size());
  for (const std::string& file : options.sourceFiles) names.push_back(std::filesystem::path(file).filename());
  const std::string title =
      commentText("// Generated by inlay " + options.version + " from " + join(names) + ". Do not edit.") +
      "\n";
  return FilePrinter(reached, overloads, options).print(title, includes);
}

}  // namespace inlay
