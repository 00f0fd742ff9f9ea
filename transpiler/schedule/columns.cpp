#include "schedule/columns.hpp"

#include "analysis/inventory.hpp"
#include "check/helper_calls.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestObject = 4096;  // a tile takes its room even for one

class FamilyFinder {
 public:
  FamilyFinder(const Kernels& kernels, const Record& set)
      : kernels_(kernels), graph_(kernels), records_(takeInventory(graph_).records) {
    for (Record* member : set.cases) add(member);
    for (std::size_t known = 0; std::exchange(known, family_.records.size()) != family_.records.size();) {
      for (Record* record : records_) {
        if (std::ranges::any_of(record->bases, [&](const Base& base) { return has(base.record); }))
          add(record);
        if (std::ranges::none_of(record->cases, [&](Record* member) { return has(member); })) continue;
        for (Record* member : record->cases) add(member);
      }
    }
  }

  Family run() && {
    for (const Record* record : records_) checkRecord(*record);
    for (const Function* function : graph_.functions()) {
      for (const Variable* parameter : function->parameters) checkType(parameter->type);
      forEachStmt(function->body, [&](const Stmt* stmt) {
        if (stmt->variable != nullptr) checkType(stmt->variable->type);
      });
    }
    graph_.forEachExpr([&](const Expr* expr) { checkExpr(*expr); });
    for (const Kernel& kernel : kernels_) checkKernel(kernel);
    return std::move(family_);
  }

 private:
  bool has(Record* record) const { return family_.records.contains(record); }
  /// Itself, or what it points to.
  Record* objectOf(const Expr& expr) const {
    Record* record =
        (expr.type->is(TypeKind::Pointer) && !expr.isPlace ? expr.type->element : expr.type)->record;
    return has(record) ? record : nullptr;
  }

  void add(Record* record) {
    if (!family_.records.insert(record).second) return;
    for (const Base& base : record->bases) add(base.record);
  }

  void object(const Record& record, const char* why) {
    if (family_.objection.empty()) family_.objection = quote(record.displayName) + " " + why;
  }

  void checkType(const Type* type) {
    if (Record* record = type->withoutArrays()->record; has(record))
      object(*record, "is also made or copied on the device");
  }

  void checkRecord(const Record& record) {
    for (const Field* field : record.fields) checkType(field->type);
    if (!has(const_cast<Record*>(&record))) return;
    const auto fits = [](const Field* field) {
      return !field->bitWidth && !field->origin->isSteppedTo && !field->isIndirect && hasState(field->type) &&
             field->alignment == 0 && !field->type->isVolatile;
    };
    const Layout layout = layoutOf(record);
    if (!record.is(RecordKind::Struct) || record.intrinsic || record.hasVirtualBases() ||
        !record.repeatedAncestors.empty() || record.destructor != nullptr || !record.constructors.empty() ||
        record.alignment != 0 || record.packing != 0 || layout.size > kLargestObject ||
        layout.alignment > glue::kLanes || !std::ranges::all_of(record.fields, fits))
      object(record, "is large, or has bit-fields, an alignment, virtual bases or the like");
  }

  void checkExpr(const Expr& expr) {
    if (!expr.isPlace || expr.is(ExprKind::Temporary) || expr.is(ExprKind::Index)) checkType(expr.type);
    const bool keepsObject = expr.isCast(CastKind::ToBase) || expr.isCast(CastKind::ToDerived) ||
                             expr.isCast(CastKind::Qualify) || expr.isCast(CastKind::ToSet) ||
                             (expr.isCast(CastKind::Convert) && !expr.type->is(TypeKind::Integer));
    const bool seesBytes = (expr.is(ExprKind::Cast) && !keepsObject) || expr.is(ExprKind::Intrinsic) ||
                           expr.is(ExprKind::Destroy) || expr.is(ExprKind::ConstructAt) ||
                           (expr.is(ExprKind::Binary) && !isComparison(expr.op));
    for (const Expr* operand : expr.operands) {
      if (const Record* record = seesBytes ? objectOf(*operand) : nullptr)
        object(*record, "is used other than by its members");
    }
    const bool makesOne = expr.isCast(CastKind::Reinterpret) || expr.is(ExprKind::Intrinsic);
    if (const Record* record = makesOne ? objectOf(expr) : nullptr)
      object(*record, "is also made or copied on the device");
  }

  void checkKernel(const Kernel& kernel) {
    std::set<const Transfer*> cases;
    for (const auto& transfer : kernel.transfers)
      cases.insert(transfer->cases.begin(), transfer->cases.end());
    const auto isOfFamily = [&](const Transfer* object) {
      return object != nullptr && has(object->type->withoutArrays()->record);
    };
    for (const auto& transfer : kernel.transfers) {
      if (!isOfFamily(transfer->element)) continue;
      const Record& record = *transfer->element->type->withoutArrays()->record;
      if (!cases.contains(transfer.get())) object(record, "is also reached other than through a closed set");

      if (kernel.accesses.ordersPointers || !kernel.accesses.distances.empty())
        object(record, "must keep the order of its addresses");
    }
    for (const Argument& argument : kernel.arguments) {
      if (isOfFamily(argument.transfer))
        object(*argument.transfer->type->withoutArrays()->record,
               "is also reached other than through a closed set");
    }
  }

  const Kernels& kernels_;
  CallGraph graph_;
  std::vector<Record*> records_;
  Family family_;
};

const Type* columnOf(Program& program, const Type* element) {
  Record* column = program.record("Column", {{"lanes", program.arrayOf(element->unqualified, glue::kLanes)}});
  column->kind = RecordKind::Column;
  column->packing = 1;  // an object's address has its lane in the lowest bits
  return program.typeOf(column);
}

}  // namespace

Family findFamily(const Kernels& kernels, const Record& set) { return FamilyFinder(kernels, set).run(); }

void makeColumns(Program& program, const Family& family) {
  for (Record* record : family.records) {
    if (std::exchange(record->isInColumns, true)) continue;
    record->lendsTailPadding = false;
    for (Field* field : record->fields) field->type = columnOf(program, field->type);
  }
  // An object without members still needs a lane.
  for (Record* record : family.records) {
    if (record->tag != 0 && layoutOf(*record).isEmpty)
      program.addField(*record, "unused", columnOf(program, program.integerType(8, true)));
  }
}

std::set<unsigned> tagsInColumns(const Kernel& kernel) {
  std::set<unsigned> tags;
  for (const auto& transfer : kernel.transfers) {
    for (const Transfer* object : transfer->cases) {
      const Record& record = *object->element->type->record;
      if (record.isInColumns) tags.insert(record.tag);
    }
  }
  return tags;
}

void restoreColumns(Program& program, const Kernels& kernels, const std::set<unsigned>& tags) {
  for (const Kernel& kernel : kernels) {
    for (const auto& transfer : kernel.transfers) {
      const Record* first = transfer->cases.empty() ? nullptr : transfer->cases[0]->element->type->record;
      if (first == nullptr || first->isInColumns || !tags.contains(first->tag)) continue;
      const Family family = findFamily(kernels, *setIn(transfer->type));
      if (!family.objection.empty()) throw InternalError("in columns, " + family.objection);
      makeColumns(program, family);
    }
  }
}

Expr* elementOf(Program& program, Expr* object, const Expr& use, Expr* lane) {
  Expr* column = program.member(object, use.field);
  Expr* element = lane != nullptr ? program.node(ExprKind::Index, use.type, {column, lane})
                                  : callHelper(program, "inlay_element", Effect::Marks,
                                               program.referenceTo(use.type), {column});
  element->isPlace = true;
  element->location = use.location;
  return element;
}

void useColumns(Program& program, const Kernels& kernels) {
  CallGraph(kernels).forEachExpr([&](Expr*& expr) {
    if (isOldUse(*expr)) expr = elementOf(program, expr->operand(), *expr, nullptr);
  });
}

}  // namespace inlay
