#include "simplify/unwrap_records.hpp"

#include <ranges>

#include "analysis/inventory.hpp"
#include "ir/layout.hpp"
#include "simplify/replace_records.hpp"

namespace inlay {
namespace {

class Unwrapper {
 public:
  Unwrapper(Program& program, const Kernels& kernels)
      : program_(program), graph_(kernels), records_(takeInventory(graph_).records) {
    for (Record* record : records_) {
      if (const Type* inner = onlyPartOf(*record)) inners_[record] = inner;
    }
    // From the outside in.
    std::set<const Record*> whole;
    for (const Record* record : records_ | std::views::reverse) {
      if (whole.contains(record)) inners_.erase(record);
      for (const Base& base : inners_.contains(record) ? std::vector<Base>() : record->bases)
        addWithParts(*base.record, whole);
    }
  }

  void run() {
    if (inners_.empty()) return;
    rename();
    replaceRecords(program_, graph_, records_, inners_, [&](Expr*& root) { return skipLayers(root); });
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

  void rename() {
    std::set<const Record*> wrapped;
    for (const auto& [record, inner] : inners_) wrapped.insert(inner->record);
    std::map<Record*, std::map<std::string, const Record*>> outermost;
    std::set<const Record*> named;  // by a layer that users know, such as the optional within a pair
    for (Record* record : records_) {
      if (!inners_.contains(record)) continue;
      const bool isNamed = named.contains(inners_.at(record)->record);
      const bool isPublic =
          record->displayName.substr(0, record->displayName.find('<')).find("::_") == std::string::npos;
      if (isNamed || isPublic) named.insert(record);
      if (!isNamed && (isPublic || !wrapped.contains(record)) && !record->is(RecordKind::Union))
        outermost[replaced(program_, inners_, program_.typeOf(record))->record].try_emplace(record->name,
                                                                                            record);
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

  Program& program_;
  CallGraph graph_;
  std::vector<Record*> records_;
  Replacements inners_;
};

}  // namespace

void unwrapRecords(Program& program, const Kernels& kernels) { Unwrapper(program, kernels).run(); }

}  // namespace inlay
