#include "simplify/prune.hpp"

#include "analysis/inventory.hpp"
#include "inline/tidy.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

const Record* recordIn(const Type* type) {
  return (type->is(TypeKind::Pointer) ? type->element : type)->withoutArrays()->record;
}

template <class Item, class Test>
void eraseAt(std::vector<Item>& items, const Test& isDropped) {
  for (std::size_t position = items.size(); position-- > 0;) {
    if (isDropped(position)) items.erase(items.begin() + static_cast<std::ptrdiff_t>(position));
  }
}

bool isPrunable(const Function& function) { return function.self == nullptr && function.symbol.empty(); }

class Pruner {
 public:
  Pruner(Program& program, const Kernels& kernels, Summaries& summaries)
      : program_(program), graph_(kernels), summaries_(summaries) {
    for (const Kernel& kernel : kernels)
      used_.insert(kernel.function->parameters.begin(), kernel.function->parameters.end());
    Function constants;
    for (const Variable* constant : graph_.constants())
      constants.body.push_back(program.evaluate(constant->value));
    noteUses(constants);
    for (Function* function : graph_.functions()) noteUses(*function);
    // A parameter that is only passed on, as in a recursion, is used if the one that it is passed to is.
    for (std::size_t known = 0; std::exchange(known, used_.size()) != used_.size();) {
      for (const auto& [passed, parameter] : passedOn_) {
        if (used_.contains(parameter)) used_.insert(passed);
      }
    }
  }

  bool run(const std::set<const Record*>& fixed) {
    std::vector<Record*> records = takeInventory(graph_).records;
    std::erase_if(records, [&](const Record* record) { return fixed.contains(record); });
    const std::set<const Function*> reached(graph_.functions().begin(), graph_.functions().end());
    std::set<const void*> dropped;
    for (Record* record : records) {
      if (record->destructor != nullptr && !reached.contains(record->destructor))
        record->destructor = nullptr;
      std::erase_if(record->constructors,
                    [&](const Function* constructor) { return !reached.contains(constructor); });
      for (std::size_t i = 0; i < record->bases.size() + record->fields.size(); ++i) {
        if (isUnused(*record, i)) dropped.insert(partOf(*record, i));
      }
    }
    for (const Function* function : graph_.functions()) {
      if (!isPrunable(*function)) continue;
      for (const Variable* parameter : function->parameters) {
        if (!used_.contains(parameter) && isSimple(parameter->type)) dropped.insert(parameter);
      }
    }

    graph_.forEachExpr([&](Expr*& expr) {
      if (expr->is(ExprKind::Call)) {
        eraseAt(expr->operands,
                [&](std::size_t i) { return dropped.contains(expr->function->parameters[i]); });
      } else if (expr->is(ExprKind::Aggregate) && expr->type->record != nullptr && expr->field == nullptr) {
        eraseAt(expr->operands,
                [&](std::size_t i) { return dropped.contains(partOf(*expr->type->record, i)); });
      }
    });
    const auto isDropped = [&](const void* part) { return dropped.contains(part); };
    for (Function* function : graph_.functions()) std::erase_if(function->parameters, isDropped);
    for (Record* record : records) {
      std::erase_if(record->fields, isDropped);
      eraseAt(record->bases, [&](std::size_t i) { return isDropped(record->bases.data() + i); });
    }
    if (dropped.empty()) return false;
    for (Function* function : graph_.functions()) tidy(program_, summaries_, *function);
    return true;
  }

 private:
  static const void* partOf(const Record& record, std::size_t position) {
    if (position < record.bases.size()) return &record.bases[position];
    return record.fields[position - record.bases.size()];
  }

  bool isUnused(Record& record, std::size_t position) const {
    if (used_.contains(partOf(record, position)) || record.is(RecordKind::Span) || record.intrinsic)
      return false;
    if (position < record.bases.size()) {
      Record* base = record.bases[position].record;
      return !casts_.contains({&record, base}) && base->bases.empty() && base->fields.empty() &&
             base->alignment == 0 && isSimple(program_.typeOf(base));
    }
    const Field& field = *record.fields[position - record.bases.size()];
    const Type* type = field.type;
    if (type->is(TypeKind::Opaque)) return true;
    if (field.bitWidth) return false;  // its neighbours are copied with their bytes
    if (field.origin->isSteppedTo) return false;
    // An empty member may share its address with the next, which a printed one would not.
    if (record.isPlain && !record.is(RecordKind::Closure))
      return !record.is(RecordKind::Union) && !hasState(type) && isSimple(type) &&
             !matchesHost(program_.typeOf(&record));
    return !record.is(RecordKind::Union) && !viewedAsBytes_.contains(&record) && isSimple(type);
  }

  void noteViewed(const Record* record) {
    if (record == nullptr || !viewedAsBytes_.insert(record).second) return;
    for (const Base& base : record->bases) noteViewed(base.record);
    for (const Field* field : record->fields) noteViewed(field->type->withoutArrays()->record);
  }

  void noteUses(Function& function) {
    Usage usage(function, &summaries_);
    std::map<const Variable*, int> otherUses;
    forEachExpr(function, [&](const Expr* expr) {
      used_.insert(expr->field);
      if (expr->variable != nullptr) ++otherUses[expr->variable];
      for (std::size_t i = 0;
           expr->is(ExprKind::Call) && isPrunable(*expr->function) && i < expr->operands.size(); ++i) {
        const Expr* argument = expr->operand(i);
        const bool isCopy = argument->is(ExprKind::Load) && isSimple(argument->type) &&
                            !argument->operand()->type->isVolatile;
        const Variable* passed = (isCopy ? argument->operand() : argument)->variable;
        if (passed == nullptr) continue;
        --otherUses[passed];
        passedOn_.emplace_back(passed, expr->function->parameters[i]);
      }
      if (expr->isCast(CastKind::ToBase))
        casts_.emplace(recordIn(expr->operand()->type), recordIn(expr->type));
      if (expr->isCast(CastKind::ToDerived))
        casts_.emplace(recordIn(expr->type), recordIn(expr->operand()->type));
      if (expr->isCast(CastKind::Reinterpret) || expr->isCast(CastKind::Bits)) {
        noteViewed(recordIn(expr->type));
        noteViewed(recordIn(expr->operand()->type));
      }
      const bool fillsRecord =
          expr->is(ExprKind::Aggregate) && expr->type->record != nullptr && expr->field == nullptr;
      for (std::size_t i = 0; (fillsRecord || expr->is(ExprKind::Call)) && i < expr->operands.size(); ++i) {
        if (usage.effects(expr->operand(i)).isPure()) continue;
        used_.insert(fillsRecord ? partOf(*expr->type->record, i) : expr->function->parameters[i]);
      }
    });
    for (const auto& [variable, count] : otherUses) {
      if (count > 0) used_.insert(variable);
    }
  }

  Program& program_;
  CallGraph graph_;
  Summaries& summaries_;
  std::set<const void*> used_;
  std::vector<std::pair<const Variable*, const Variable*>> passedOn_;
  std::set<std::pair<const Record*, const Record*>> casts_;
  std::set<const Record*> viewedAsBytes_;
};

}  // namespace

void prune(Program& program, const Kernels& kernels, const std::set<const Record*>& fixed) {
  Summaries summaries;
  // What one round drops may have been the only use of something else.
  while (Pruner(program, kernels, summaries).run(fixed)) {
  }
}

}  // namespace inlay
