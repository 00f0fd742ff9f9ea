#include "schedule/loop_elements.hpp"

#include <bit>

#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

/// The size of each of the numbers that it consists of, or 0 if they differ or it has anything else.
std::size_t sizeOfNumbers(const Type* type) {
  if (type->isVolatile) return 0;
  if (type->is(TypeKind::Array)) return sizeOfNumbers(type->element);
  if (type->isArithmetic() || type->is(TypeKind::Enum))
    return layoutOf(type).size <= 8 ? layoutOf(type).size : 0;
  const Record* record = type->record;
  if (record == nullptr || record->is(RecordKind::Union) || record->intrinsic || record->isInColumns ||
      !record->bases.empty() || record->fields.empty() || !record->constructors.empty() || !isSimple(type) ||
      record->packing != 0)
    return 0;
  const std::size_t size = sizeOfNumbers(record->fields[0]->type);
  const auto isAlike = [&](const Field* field) {
    return !field->bitWidth && !field->isMutable && !field->type->withoutArrays()->isConst &&
           sizeOfNumbers(field->type) == size;
  };
  return std::ranges::all_of(record->fields, isAlike) ? size : 0;
}

/// CUDA's compiler joins the accesses of a struct's members only if they are alike.
bool fitsInPack(const Type* type) {
  const std::size_t numbers = type->is(TypeKind::Array) ? 0 : sizeOfNumbers(type);
  const std::size_t size = numbers != 0 ? layoutOf(type).size : 0;
  return size != 0 && size <= Bytes().size() && (numbers >= 4 || std::has_single_bit(size));
}

struct Use {
  bool reads;
  bool writes;
  Bytes bytes;
};

class ElementFinder {
 public:
  ElementFinder(Strides& strides, Usage& usage, Summaries& summaries)
      : strides_(strides), usage_(usage), summaries_(summaries) {}

  void visit(const Block& block, const std::optional<Guards>& guards) {
    for (Stmt* stmt : block) {
      isPackable &= stmt->is(StmtKind::Expression) || stmt->is(StmtKind::Declare) ||
                    stmt->is(StmtKind::Scope) || stmt->is(StmtKind::If) || isComment(stmt);
      const std::size_t earlier = elements.size();
      if (stmt->expr != nullptr && !bind(*stmt, guards))
        visit(*stmt->expr, guards, stmt->is(StmtKind::Expression));
      if (stmt->variable != nullptr && elements.size() == earlier + 1)
        elements.back().name = stmt->variable->name;
      visit(stmt->body, stmt->is(StmtKind::If) ? under(guards, *stmt->expr, true) : guards);
      if (!stmt->orElse.empty()) visit(stmt->orElse, under(guards, *stmt->expr, false));
    }
  }

  std::vector<Element> elements;
  bool isPackable = true;

 private:
  std::optional<Guards> under(std::optional<Guards> guards, const Expr& test, bool holds) {
    if (!guards || !strides_.isSameInRow(test)) return std::nullopt;
    guards->emplace_back(&test, holds);
    return guards;
  }

  /// A reference to an element then names its register, so nothing may take its address.
  bool bind(Stmt& stmt, const std::optional<Guards>& guards) {
    const Variable* reference = stmt.variable;
    const bool hadStored = hasStored_;
    if (reference == nullptr || !reference->type->isReference() || usage_.of(reference).escapes ||
        !note(stmt.expr, {true, usage_.of(reference).isModified, {}}, guards))
      return false;
    hasStored_ = hadStored;
    elements.back().onlyBinds = true;
    const PartOf part(stmt.expr);
    const auto outer = bound_.find((*part.whole)->variable);
    bound_.try_emplace(reference, elements.back(),
                       part.offset + (outer != bound_.end() ? outer->second.second : 0));
    return true;
  }

  /// False if the place is no element, nor part of one.
  bool note(Expr*& place, Use use, const std::optional<Guards>& guards) {
    const PartOf part(place);
    const bool isRead = use.reads || part.whole != &place;
    const Expr& element = **part.whole;
    if (const auto known = bound_.find(element.variable); known != bound_.end()) {
      const auto& [binding, offset] = known->second;
      elements.push_back({nullptr, binding.type, binding.stride,
                          guards == binding.guards ? guards : std::nullopt, isRead, use.writes,
                          part.inWhole(use.bytes) << offset});
    } else {
      const std::optional<Stride> stride =
          element.regions.isGlobalMemory() && fitsInPack(element.type) ? strides_.of(element) : std::nullopt;
      if (!stride) return false;
      elements.push_back(
          {part.whole, element.type, *stride, guards, isRead, use.writes, part.inWhole(use.bytes)});
    }
    hasStored_ |= use.writes;
    return true;
  }

  std::optional<Use> useOf(const Expr& expr, std::size_t position, bool isDiscarded) {
    if (expr.isPlace && !isDiscarded) return std::nullopt;
    const Bytes all = allBytesOf(expr.operand(position)->type);
    if (expr.is(ExprKind::Load)) return Use{true, false, all};
    if (expr.is(ExprKind::Assign) || expr.is(ExprKind::Increment))
      return Use{expr.op != Operator::None, true, all};
    if (!expr.is(ExprKind::Call)) return std::nullopt;
    const Variable* parameter = expr.function->parameters[position];
    const std::optional<Bytes> bytes = bytesSurelyUsed(*expr.function, *parameter);
    if (!bytes) return std::nullopt;
    return Use{true, summaries_.of(*expr.function).written.contains(parameter), *bytes};
  }

  void visit(Expr& expr, const std::optional<Guards>& guards, bool isDiscarded = false) {
    // A reference that is used in another way would be missed.
    isPackable &= !bound_.contains(expr.variable);
    Expr nothing{.kind = ExprKind::Zero, .type = expr.type};
    Expr own = expr;  // without what is accounted for
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      if (expr.operand(i)->isPlace && !expr.operand(i)->is(ExprKind::Temporary)) continue;
      const bool isGuarded = i > 0 && (expr.is(ExprKind::Conditional) || expr.is(ExprKind::Logical));
      visit(*expr.operand(i), isGuarded ? under(guards, *expr.operand(), i == 1) : guards);
      own.operands[i] = &nothing;
    }
    // A callee may read one place after it has written another, or write them in any order.
    for (const bool writes : {true, false}) {
      for (std::size_t i = 0; i < expr.operands.size(); ++i) {
        if (own.operand(i) == &nothing) continue;
        const std::optional<Use> use = useOf(expr, i, isDiscarded);
        if ((use && use->writes) != writes) continue;
        if (use && note(expr.operands[i], *use, guards)) {
          own.operands[i] = &nothing;
        } else {
          visit(*expr.operand(i), expr.is(ExprKind::Conditional) ? std::nullopt : guards);
        }
      }
    }
    if (expr.operands.empty() && expr.function == nullptr && !expr.is(ExprKind::Fail)) return;
    const Effects effects = usage_.effects(&own);
    isPackable &= !effects.mayFail && !(hasStored_ && effects.read.meets({Region::Array})) &&
                  (!effects.writesMemory || effects.written.isWithin({Region::Local, Region::Stream}));
  }

  Strides& strides_;
  Usage& usage_;
  Summaries& summaries_;
  std::map<const Variable*, std::pair<Element, std::size_t>> bound_;  // with the offset in it
  bool hasStored_ = false;
};

}  // namespace

std::optional<std::vector<Element>> findElements(const Block& body, Strides& strides, Usage& usage,
                                                 Summaries& summaries) {
  ElementFinder finder(strides, usage, summaries);
  finder.visit(body, Guards());
  return finder.isPackable ? std::optional(std::move(finder.elements)) : std::nullopt;
}

}  // namespace inlay
