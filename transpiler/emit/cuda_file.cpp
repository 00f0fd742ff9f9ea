#include "emit/cuda_file.hpp"

#include <filesystem>

#include "ast/inventory.hpp"
#include "ast/layout.hpp"
#include "ast/walk.hpp"
#include "emit/format.hpp"
#include "emit/function_printer.hpp"
#include "emit/spell.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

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

// nvcc declares it only in <cstdio>, which NVRTC lacks.
constexpr std::string_view kPrintf = "extern \"C\" __device__ int printf(const char* format, ...);\n";
constexpr std::string_view kSpan = "template <class T>\nstruct Span {\n  T* data;\n  size_t size;\n};\n";
constexpr std::string_view kNothing =
    "// What a pointer that is always null points to.\nstruct Nothing {};\n";
constexpr std::string_view kOverload =
    "// Tells apart constructors that have the same parameters.\ntemplate <int>\nstruct Overload {};\n";
constexpr std::string_view kAsLvalue =
    "template <class T>\n__device__ inline T& asLvalue(T&& temporary) {\n  return temporary;\n}\n";

void listBindings(const Transfer& transfer, std::set<const Transfer*>& seen,
                  std::map<std::string, std::string>& bindings) {
  if (!seen.insert(&transfer).second) return;
  const std::string path = transfer.path.substr(transfer.path.find('.') + 1);
  const Record* target = transfer.element != nullptr ? transfer.element->type->record : nullptr;
  if (transfer.form == Transfer::Form::Null) bindings[path] = "null";
  if (target != nullptr && target->isPolymorphic &&
      (transfer.form == Transfer::Form::Embedded || transfer.form == Transfer::Form::Pointer))
    bindings[path] = target->displayName;
  if (transfer.element != nullptr) listBindings(*transfer.element, seen, bindings);
  for (const Transfer::Member& member : transfer.members) listBindings(*member.transfer, seen, bindings);
}

std::string describeBindings(const Kernel& kernel) {
  std::string text = kernel.variant.empty() ? "" : "// Variant " + commentText(kernel.variant) + "\n";
  std::vector<std::pair<std::string, std::string>> lines;
  for (const Argument& argument : kernel.arguments) {
    if (argument.transfer == nullptr) continue;
    std::set<const Transfer*> seen;
    std::map<std::string, std::string> bindings;
    const std::string& path = argument.transfer->path;
    if (const Record* record = argument.boundClass())
      bindings[path.substr(path.find('.') + 1)] = record->displayName;
    listBindings(*argument.transfer, seen, bindings);
    lines.insert(lines.end(), bindings.begin(), bindings.end());
  }
  std::size_t width = 0;
  for (const auto& line : lines) width = std::max(width, line.first.size());
  for (const auto& [path, bound] : lines)
    text += "// " + commentText(path + std::string(width - path.size(), ' ') + " = " + bound) + "\n";
  return text;
}

class FilePrinter {
 public:
  explicit FilePrinter(const Kernels& kernels)
      : kernels_(kernels), graph_(kernels), inventory_(takeInventory(graph_)) {}

  CudaFile print(const std::string& title, const std::vector<std::string>& includes) {
    for (const Enum* enumeration : inventory_.enums) printEnum(*enumeration);
    for (const Record* record : inventory_.records) printRecord(*record);
    printConstants();
    printFunctions();

    std::vector<std::string> top = {title};
    if (needs_.printf) top.emplace_back(kPrintf);
    std::string included;
    for (const std::string& header : includes) included += "#include \"" + header + "\"\n";
    if (!included.empty()) top.push_back(included);
    const auto hasLoop = [&](const auto& test) {
      return std::ranges::any_of(graph_.functions(), [&](const Function* function) {
        return anyStmt(function->body,
                       [&](const Stmt* stmt) { return stmt->is(StmtKind::ParallelFor) && test(*stmt); });
      });
    };
    const bool mayOverflow = hasLoop([](const Stmt& loop) {
      return loop.variable->type->count < 64 && !loop.expr->is(ExprKind::Literal);
    });
    const bool isNarrow = mayOverflow || hasLoop([](const Stmt& loop) {
                            return loop.variable->type->count < 64 && loop.expr->integer > (1 << 30);
                          });
    if (hasLoop([](const Stmt&) { return true; })) top.emplace_back(isNarrow ? kNarrowLoop : kWideLoop);
    if (!needs_.failures.empty()) top.emplace_back(kFailure);
    if (std::ranges::any_of(inventory_.records, &Record::isSpan)) top.emplace_back(kSpan);
    if (inventory_.usesUnknown) top.emplace_back(kNothing);
    if (std::ranges::any_of(graph_.functions(), &Function::overloadTag) ||
        std::ranges::any_of(inventory_.records, &Record::setsLaterMembers))
      top.emplace_back(kOverload);
    if (needs_.asLvalue) top.emplace_back(kAsLvalue);
    top.push_back(formatCuda(join(parts_, "\n")));
    return {join(top, "\n"), needs_.failures};
  }

 private:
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

  static std::string keywordOf(const Record& record) { return record.isUnion ? "union " : "struct "; }

  std::string declareAhead(const Type* type) {
    if (type->element != nullptr) return declareAhead(type->element);
    const Record* record = type->record;
    if (record != nullptr && record->isSpan) return declareAhead(record->fields[0]->type);
    return record != nullptr && !record->intrinsic && declared_.insert(record).second
               ? keywordOf(*record) + record->name + ";\n"
               : "";
  }

  /// The constructors that C++ would no longer supply, now that the struct has some.
  static std::string defaultedMembers(const Record& record) {
    const std::string& name = record.name;
    const auto has = [&](const auto& test) { return std::ranges::any_of(record.constructors, test); };
    const auto copies = [](const Function* constructor) {
      return constructor->copiesObject && constructor->parameters[0]->type->is(TypeKind::Reference);
    };
    const bool holdsObjects = record.isUnion && !std::ranges::all_of(record.fields, isSimple, &Field::type);
    std::string text;
    if (!record.constructors.empty() && !has([](const Function* constructor) {
          return constructor->parameters.empty() && constructor->overloadTag == 0;
        })) {
      text += holdsObjects ? "__device__ " + name + "() {}\n" : name + "() = default;\n";
    }
    if (has(&Function::copiesObject) && !has(copies)) text += name + "(const " + name + "&) = default;\n";
    // Otherwise the compiler could move it to another address as it is passed or returned.
    if (!record.constructors.empty() && !has(&Function::copiesObject) && !record.copiesBitwise &&
        record.destructor == nullptr) {
      text += name + "(const " + name + "&) = delete;\n";
    }
    for (std::size_t i = 0; record.setsLaterMembers && i < record.fields.size(); ++i) {
      const Field& field = *record.fields[i];
      if (i == 0) text += name + "() = default;\n";
      if (field.type->is(TypeKind::Array) || field.name.empty()) continue;
      text += "__device__ constexpr " + name + "(Overload<" + std::to_string(i) + ">, " +
              spell(field.type, "value") + ") : " + field.name + "(value) {}\n";
    }
    if (has(&Function::copiesObject)) text += name + "& operator=(const " + name + "&) = default;\n";
    if (record.isUnion && record.destructor == nullptr &&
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
    if (record.isSpan) return;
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
    for (Function* function : graph_.functions()) {
      if (ownerOf(*function) != &record) continue;
      for (const Variable* parameter : function->parameters) ahead += declareAhead(parameter->type);
      ahead += declareAhead(function->result);
      functions += printSignature(*function, false) + ";\n";
    }
    std::vector<std::string> bases;
    bases.reserve(record.bases.size());
    for (const Base& base : record.bases) bases.push_back(spell(*base.record));
    std::string text = keywordOf(record) +
                       (record.alignment != 0 ? "alignas(" + std::to_string(record.alignment) + ") " : "") +
                       name + (bases.empty() ? "" : " : " + join(bases)) + " {\n" + members +
                       (members.empty() || functions.empty() ? "" : "\n") + functions + "};\n";
    if (record.packing != 0)
      text = "#pragma pack(push, " + std::to_string(record.packing) + ")\n" + text + "#pragma pack(pop)\n";
    if (isFilledByHost(record) && (!bases.empty() || record.packing != 0))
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
    // A number that is only read needs no place in device memory.
    std::map<const Variable*, int> addressUses;
    graph_.forEachExpr([&](const Expr* expr) {
      if (expr->variable != nullptr) ++addressUses[expr->variable];
      if (expr->is(ExprKind::Load)) --addressUses[expr->operand()->variable];
    });
    std::string text;
    for (const Variable* constant : graph_.constants()) {
      const Type* type = constant->type;
      const bool isNumber = type->isScalar() && !type->is(TypeKind::Pointer) && addressUses[constant] == 0;
      const std::string declaration = spell(type, constant->name);
      const bool saysConst =
          declaration.starts_with("const ") && !type->withoutArrays()->is(TypeKind::Pointer);
      text += (isNumber ? "constexpr " : "__device__ constexpr ") +
              declaration.substr(saysConst ? std::string_view("const ").size() : 0) +
              ExpressionPrinter(needs_, nullptr).initializer(*constant->value, type) + ";\n";
    }
    if (!text.empty()) parts_.push_back(text);
  }

  void printFunctions() {
    std::string prototypes;
    for (Function* function : graph_.functions()) {
      if (graph_.isRecursive(function) && ownerOf(*function) == nullptr && !isKernel(function))
        prototypes += printSignature(*function, true) + ";\n";
    }
    if (!prototypes.empty()) parts_.push_back(prototypes);
    for (Function* function : graph_.functions()) {
      if (isKernel(function)) continue;
      const bool hasOrigin = function->location.file != nullptr && !function->isNative;
      const std::string text =
          !hasOrigin
              ? ""
              : "// " +
                    commentText(function->displayName +
                                (function->isLibrary() ? "" : " (" + function->location.brief() + ")")) +
                    "\n";
      parts_.push_back(text + commentOf(*function) + printSignature(*function, true) +
                       printBody(*function, needs_));
    }
    for (const Kernel& kernel : kernels_) {
      Function& function = *kernel.function;
      parts_.push_back(commentOf(function) + describeBindings(kernel) + printKernelSignature(function) +
                       printBody(function, needs_));
    }
  }

  static std::string commentOf(const Function& function) {
    std::string text;
    for (const std::string& line : function.comment) text += "// " + line + "\n";
    return text;
  }

  bool isKernel(const Function* function) const {
    return std::ranges::find(kernels_, function, &Kernel::function) != kernels_.end();
  }

  const Kernels& kernels_;
  CallGraph graph_;
  Inventory inventory_;
  Needs needs_;
  std::vector<std::string> parts_;
  std::set<const Record*> declared_;
};

}  // namespace

CudaFile printCuda(const Kernels& kernels, const std::vector<std::string>& sourceFiles,
                   const std::vector<std::string>& includes) {
  std::vector<std::string> names;
  names.reserve(sourceFiles.size());
  for (const std::string& file : sourceFiles) names.push_back(std::filesystem::path(file).filename());
  const std::string title = commentText("// Generated by inlay " + findInstallation().version + " from " +
                                        join(names) + ". Do not edit.") +
                            "\n";
  return FilePrinter(kernels).print(title, includes);
}

}  // namespace inlay
