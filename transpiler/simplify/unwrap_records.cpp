#include "simplify/unwrap_records.hpp"

#include <ranges>

#include "analysis/inventory.hpp"
#include "inline/tidy.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool isLibraryStruct(const Record* record) {
  return record != nullptr && !record->location.inUserCode() && !record->intrinsic && record->isComplete &&
         (record->is(RecordKind::Struct) || record->is(RecordKind::Union) || record->is(RecordKind::Array));
}

class Unwrapper {
 public:
  Unwrapper(Program& program, const Kernels& kernels)
      : program_(program), graph_(kernels), records_(takeInventory(graph_).records) {
    for (Record* record : records_) {
      if (const Type* inner = onlyPartOf(*record)) inners_[record] = inner;
    }
    // From the outside in. Whether a base has bases, even in a member, decides if its padding is used.
    for (const Record* record : records_ | std::views::reverse) {
      for (const Base& base : inners_.contains(record) ? std::vector<Base>() : record->bases)
        keepWhole(*base.record);
    }
  }

  void run() {
    if (inners_.empty()) return;
    rename();
    std::set<Function*> changed;
    for (Function* function : graph_.functions()) {
      const auto visit = [&](Expr*& root) {
        if (skipLayers(root)) changed.insert(function);
      };
      if (function->initializer != nullptr) visit(function->initializer);
      forEachRoot(function->body, visit);
      retype(*function);
    }
    for (Variable* constant : graph_.constants()) skipLayers(constant->value);
    graph_.forEachExpr([&](Expr* expr) {
      expr->type = unwrapped(expr->type);
      if (expr->variable != nullptr) expr->variable->type = unwrapped(expr->variable->type);
    });
    for (const Record* record : records_) {
      for (Field* field : inners_.contains(record) ? std::vector<Field*>() : record->fields)
        field->type = unwrapped(field->type);
    }
    Summaries summaries;
    for (Function* function : graph_.functions()) {
      if (changed.contains(function)) tidy(program_, summaries, *function);
    }
  }

 private:
  const Type* onlyPartOf(Record& record) {
    const Type* type = program_.typeOf(&record);
    if (!isLibraryStruct(&record) || record.is(RecordKind::Array) || !isSimple(type) || record.tag != 0 ||
        record.alignment != 0 || record.packing != 0 || record.bases.size() + record.fields.size() != 1)
      return nullptr;
    const Field* field = record.fields.empty() ? nullptr : record.fields[0];
    const Type* inner = field != nullptr ? field->type : program_.typeOf(record.bases[0].record);
    const bool isAsItIs =
        inner == program_.unqualified(inner) && !inner->is(TypeKind::Array) && hasState(inner) &&
        (field == nullptr || (!field->bitWidth && !field->isMutable && field->alignment == 0));
    // A struct round a number or a pointer says what that means.
    return isAsItIs && (record.is(RecordKind::Union) || isLibraryStruct(inner->record)) &&
                   layoutOf(inner).size == layoutOf(type).size
               ? inner
               : nullptr;
  }

  void keepWhole(const Record& record) {
    inners_.erase(&record);
    if (!whole_.insert(&record).second) return;
    for (const Base& base : record.bases) keepWhole(*base.record);
    for (const Field* field : record.fields) {
      if (const Record* part = field->type->withoutArrays()->record) keepWhole(*part);
    }
  }

  const Type* unwrapped(const Type* type) {
    if (type->element != nullptr) {
      const Type* element = unwrapped(type->element);
      return element != type->element ? program_.withElement(type, element) : type;
    }
    const auto inner = inners_.find(type->record);
    return inner != inners_.end() ? program_.qualifiedLike(unwrapped(inner->second), type) : type;
  }

  void rename() {
    std::set<const Record*> wrapped;
    for (const auto& [record, inner] : inners_) wrapped.insert(inner->record);
    std::map<Record*, std::map<std::string, const Record*>> outermost;
    for (Record* record : records_) {
      if (inners_.contains(record) && !wrapped.contains(record) && !record->is(RecordKind::Union))
        outermost[unwrapped(program_.typeOf(record))->record].try_emplace(record->name, record);
    }
    for (const auto& [record, names] : outermost) {
      if (!isLibraryStruct(record) || names.size() != 1) continue;
      record->name = names.begin()->first;
      record->nameHint = names.begin()->second->nameHint;
    }
  }

  bool isWrapper(const Type* type) const {
    return inners_.contains((type->is(TypeKind::Pointer) ? type->element : type)->record);
  }

  /// From the top down, while the nodes have their old types. False if there was no layer.
  bool skipLayers(Expr*& expr) {
    bool hasSkipped = false;
    for (;; hasSkipped = true) {
      const bool selects = expr->is(ExprKind::Member) || expr->isCast(CastKind::ToBase);
      const bool builds = expr->is(ExprKind::Aggregate) || expr->isCast(CastKind::ToDerived);
      if (!(selects && isWrapper(expr->operand()->type)) && !(builds && isWrapper(expr->type))) break;
      expr = expr->operands.empty() ? program_.zero(expr->type) : expr->operand();
    }
    for (Expr*& operand : expr->operands) hasSkipped |= skipLayers(operand);
    return hasSkipped;
  }

  void retype(Function& function) {
    function.result = unwrapped(function.result);
    if (function.isMemberOperator() && isWrapper(function.parameters[0]->type->element))
      function.symbol.clear();
    for (Variable* parameter : function.parameters) parameter->type = unwrapped(parameter->type);
    forEachStmt(function.body, [&](const Stmt* stmt) {
      if (stmt->variable != nullptr) stmt->variable->type = unwrapped(stmt->variable->type);
    });
  }

  Program& program_;
  CallGraph graph_;
  std::vector<Record*> records_;
  std::map<const Record*, const Type*> inners_;
  std::set<const Record*> whole_;
};

}  // namespace

void unwrapRecords(Program& program, const Kernels& kernels) { Unwrapper(program, kernels).run(); }

}  // namespace inlay
