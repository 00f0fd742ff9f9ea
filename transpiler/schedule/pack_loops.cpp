#include "schedule/pack_loops.hpp"

#include "analysis/updates.hpp"
#include "check/helper_calls.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "schedule/strides.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestBody = 300;  // in nodes. CUDA repeats it for each iteration of a pack
constexpr std::size_t kPackBits = 128;
constexpr std::size_t kMostSlots = 12;  // as the macro has

/// Which way each test goes that leads to some code. All iterations of a pack agree on those.
using Guards = std::vector<std::pair<const Expr*, bool>>;

struct Element {
  Expr** place;
  Stride stride;
  std::optional<Guards> guards;  // none if only some iterations of a pack may get there
  bool isRead = true;
  bool isWritten = false;
  std::optional<std::size_t> slot = {};
  Int distance = 0;  // from the element of the slot
};

bool isNumber(const Type* type) { return type->isArithmetic() && type->count <= 64 && !type->isVolatile; }

/// Lists the elements that a loop steps through, in the order of the code. A pack is loaded early and stored
/// late, so no other access may come in between that could touch them.
class ElementFinder {
 public:
  ElementFinder(Strides& strides, Usage& usage) : strides_(strides), usage_(usage) {}

  void visit(const Block& block, const std::optional<Guards>& guards) {
    for (Stmt* stmt : block) {
      const bool isStraight = stmt->is(StmtKind::Expression) || stmt->is(StmtKind::Declare) ||
                              stmt->is(StmtKind::Scope) || stmt->is(StmtKind::If) || isComment(stmt);
      isPackable &= isStraight;
      if (stmt->expr != nullptr && !(stmt->is(StmtKind::Expression) && visitStore(*stmt->expr, guards))) {
        isPackable &= isHarmless(usage_.effects(stmt->expr));
        visit(stmt->expr, guards);
      }
      visit(stmt->body, stmt->is(StmtKind::If) ? under(guards, *stmt->expr, true) : guards);
      if (!stmt->orElse.empty()) visit(stmt->orElse, under(guards, *stmt->expr, false));
    }
  }

  std::vector<Element> elements;
  bool isPackable = true;

 private:
  static bool isHarmless(const Effects& effects) {
    return !effects.mayFail &&
           (!effects.writesMemory || effects.written.isWithin({Region::Local, Region::Stream}));
  }

  std::optional<Guards> under(std::optional<Guards> guards, const Expr& test, bool holds) {
    if (!guards || !strides_.isSameInRow(test)) return std::nullopt;
    guards->emplace_back(&test, holds);
    return guards;
  }

  std::optional<Stride> strideOf(const Expr& place) {
    return isNumber(place.type) && place.regions.isGlobalMemory() ? strides_.of(place) : std::nullopt;
  }

  bool visitStore(Expr& change, const std::optional<Guards>& guards) {
    if (!change.is(ExprKind::Assign) && !change.is(ExprKind::Increment)) return false;
    const std::optional<Stride> stride = guards ? strideOf(*change.operand()) : std::nullopt;
    if (!stride) return false;
    if (change.is(ExprKind::Assign)) {
      isPackable &= isHarmless(usage_.effects(change.operand(1)));
      visit(change.operands[1], guards);
    }
    elements.push_back({change.operands.data(), *stride, guards, change.op != Operator::None, true});
    return hasStored_ = true;
  }

  void visit(Expr*& expr, const std::optional<Guards>& guards) {
    const bool isLoad = expr->is(ExprKind::Load);
    if (const std::optional<Stride> stride = isLoad ? strideOf(*expr->operand()) : std::nullopt)
      return elements.push_back({expr->operands.data(), *stride, guards});
    if (hasStored_ && (isLoad || expr->function != nullptr)) isPackable &= !readsArrays(*expr);
    for (std::size_t i = 0; i < expr->operands.size(); ++i) {
      const bool isGuarded = i > 0 && (expr->is(ExprKind::Conditional) || expr->is(ExprKind::Logical));
      visit(expr->operands[i], isGuarded ? under(guards, *expr->operand(), i == 1) : guards);
    }
  }

  /// Leaves out the values that a call is given, which are visited by themselves.
  bool readsArrays(Expr expr) {
    Expr nothing{.kind = ExprKind::Zero, .type = expr.type};
    for (Expr*& operand : expr.operands) operand = operand->isPlace ? operand : &nothing;
    return usage_.effects(&expr).read.meets({Region::Array});
  }

  Strides& strides_;
  Usage& usage_;
  bool hasStored_ = false;
};

class Packer {
 public:
  Packer(Program& program, Strides& strides, std::vector<Element> elements)
      : program_(program), strides_(strides), elements_(std::move(elements)) {}

  void run(Stmt& loop) {
    const auto firstStore = std::ranges::find_if(elements_, &Element::isWritten);
    if (firstStore == elements_.end()) return;
    for (const Element& element : elements_)
      width_ = std::min<Int>(width_, kPackBits / (*element.place)->type->count);
    phase_ = firstStore->stride.constant;
    for (Element& element : elements_) {
      if (!giveSlot(element) && element.isWritten) return;
    }
    for (Element& element : elements_) {
      if (!element.slot) findNeighbour(element);
    }
    if (!keepApart()) return;
    loop.packWidth = static_cast<std::uint8_t>(width_);
    loop.entryTest = firstAligned();
    for (const Element& element : elements_) {
      if (element.slot) wrap(element);
    }
  }

 private:
  static bool isAmong(const Expr* value, const std::vector<Expr*>& all) {
    return std::ranges::any_of(all, [&](const Expr* other) { return isSameExpression(*value, *other); });
  }

  static bool areInOneRow(const Element& one, const Element& other) {
    return isSameExpression(*one.stride.array, *other.stride.array) && one.stride.hasTermsOf(other.stride);
  }

  /// The factor of a term that differs from row to row, by which all rows are aligned alike.
  Expr* pitchOf(const Expr& term) const {
    if (!term.is(ExprKind::Binary) || term.op != Operator::Multiply) return nullptr;
    const auto factor = std::ranges::find_if(term.operands, [&](const Expr* side) {
      return strides_.isSameInLoop(side) && constantValue(side).value_or(0) % width_ == 0;
    });
    if (factor == term.operands.end()) return nullptr;
    return (*factor)->isCast(CastKind::Convert) && (*factor)->operand()->type->is(TypeKind::Integer)
               ? (*factor)->operand()
               : *factor;
  }

  /// A read of the same element as an earlier one, which is then loaded too, or of one that close.
  const Element* sourceOf(const Element& read, Int farthest) const {
    const auto serves = [&](const Element& other) {
      const Int distance = read.stride.constant - other.stride.constant;
      const bool isLoaded =
          other.guards &&
          (other.guards->empty() ||
           (read.guards && std::ranges::mismatch(*other.guards, *read.guards).in1 == other.guards->end()));
      return other.slot && other.distance == 0 && !other.isWritten && isLoaded && distance <= farthest &&
             -distance <= farthest && areInOneRow(read, other);
    };
    const auto found = std::ranges::find_if(elements_, serves);
    return found != elements_.end() ? &*found : nullptr;
  }

  bool giveSlot(Element& element) {
    const auto isAlignable = [&](const Stride::Term& term) {
      return strides_.isSameInLoop(term.value) || pitchOf(*term.value) != nullptr;
    };
    if (const Element* source = element.isWritten ? nullptr : sourceOf(element, 0)) {
      element.slot = source->slot;
    } else if (element.guards && slots_ < kMostSlots && (element.stride.constant - phase_) % width_ == 0 &&
               std::ranges::all_of(element.stride.terms, isAlignable)) {
      element.slot = slots_++;
    }
    return element.slot.has_value();
  }

  void findNeighbour(Element& read) const {
    if (const Element* source = sourceOf(read, width_ - 1)) {
      read.slot = source->slot;
      read.distance = read.stride.constant - source->stride.constant;
    }
  }

  /// What follows a store must not touch its element. Two arrays with one index then need only differ.
  bool keepApart() {
    for (auto store = elements_.begin(); store != elements_.end(); ++store) {
      for (auto later = store + 1; store->isWritten && later != elements_.end(); ++later) {
        const Stride& one = store->stride;
        const Stride& other = later->stride;
        if (one.constant != other.constant || !one.hasTermsOf(other) ||
            isSameExpression(*one.array, *other.array))
          return false;
        // Otherwise they could overlap only in a way that makes iterations conflict.
        if ((*store->place)->type->count != (*later->place)->type->count) continue;
        const auto address = [&](const Expr* array) {
          Expr* copy = clone(program_, array);
          return isSimilar(one.array->type, other.array->type)
                     ? copy
                     : program_.convert(copy,
                                        program_.pointerTo(program_.qualified(program_.voidType(), true)));
        };
        require(program_.binary(Operator::NotEqual, address(one.array), address(other.array)));
      }
    }
    return true;
  }

  void require(Expr* condition) {
    if (!isAmong(condition, conditions_)) conditions_.push_back(condition);
  }

  Expr* firstAligned() {
    std::vector<Expr*> pitches;
    for (const Element& element : elements_) {
      for (const Stride::Term& term : element.stride.terms) {
        Expr* pitch = element.slot && !strides_.isSameInLoop(term.value) ? pitchOf(*term.value) : nullptr;
        if (pitch == nullptr || constantValue(pitch)) continue;
        pitches.push_back(pitch);
        const Type* type = pitch->type->count >= 32 ? pitch->type : program_.intType();
        Expr* rest = program_.binary(Operator::Remainder, program_.convert(clone(program_, pitch), type),
                                     program_.literal(type, width_));
        require(program_.binary(Operator::Equal, rest, program_.literal(type, 0)));
      }
    }
    std::vector<Expr*> starts;
    for (const Element& element : elements_) {
      if (!element.slot || element.distance != 0) continue;
      Expr* start = clone(program_, element.stride.array);
      for (const auto [term, isNegated] : element.stride.terms) {
        if (strides_.isSameInLoop(term) && !isAmong(term, pitches))
          start =
              program_.binary(isNegated ? Operator::Subtract : Operator::Add, start, clone(program_, term));
      }
      if (const Int offset = (phase_ % width_ + width_) % width_; offset != 0)
        start = program_.binary(Operator::Add, start, program_.number(offset));
      if (!isAmong(start, starts)) starts.push_back(start);
    }
    Expr* first = callHelper(program_, "inlay_first_aligned<" + decimal(width_) + ">", Effect::None,
                             program_.intType(), starts);
    Expr* all = nullptr;
    for (Expr* condition : conditions_)
      all = all != nullptr ? program_.binary(Operator::And, all, condition) : condition;
    return all != nullptr ? program_.conditional(all, first, program_.number(-1)) : first;
  }

  void wrap(const Element& element) {
    Expr*& place = *element.place;
    std::vector<Expr*> arguments = {program_.number(element.slot.value_or(0)), place};
    if (element.distance != 0) arguments.push_back(program_.number(element.distance));
    const char* macro = element.distance != 0 ? "INLAY_NEAR"
                        : !element.isWritten  ? "INLAY_IN"
                        : element.isRead      ? "INLAY_INOUT"
                                              : "INLAY_OUT";
    place = callHelper(program_, macro, Effect::Marks, program_.referenceTo(place->type), arguments);
  }

  Program& program_;
  Strides& strides_;
  std::vector<Element> elements_;
  std::vector<Expr*> conditions_;
  Int width_ = kPackBits;
  Int phase_ = 0;  // the constant of the elements that start a pack, modulo the width
  std::size_t slots_ = 0;
};

bool isShort(const Block& body, const CallGraph& calls) {
  std::size_t size = 0;
  bool isStraight = true;
  forEachExpr(body, [&](const Expr* expr) {
    ++size;
    for (const Function* callee : expr->is(ExprKind::Call) && size <= kLargestBody
                                      ? calls.reachedFrom(expr->function)
                                      : std::vector<Function*>()) {
      size += calls.sizeOf(callee);
      isStraight &= !calls.isRecursive(callee) && !anyStmt(callee->body, std::mem_fn(&Stmt::isLoop));
    }
  });
  return isStraight && size <= kLargestBody;
}

}  // namespace

void packLoops(Program& program, const Kernels& kernels, const CallGraph& calls) {
  // The one can tell which thread has an iteration, and the other has loops of its own kind.
  std::set<const Function*> excluded;
  for (const Kernel& kernel : kernels) {
    for (const Function* function :
         kernel.threads.isPerThread || kernel.takesGroups ? kernel.functions() : std::vector<Function*>())
      std::ranges::copy(calls.reachedFrom(function), std::inserter(excluded, excluded.end()));
  }
  Summaries summaries;
  for (Function* function : calls.functions()) {
    const Stmt* columns = nullptr;
    forEachStmt(function->body, [&](Stmt* loop) {
      if (!loop->is(StmtKind::ParallelFor) || loop == columns || excluded.contains(function)) return;
      columns = columnsOf(*loop);
      const Stmt& inner = columns != nullptr ? *columns : *loop;
      if (!isShort(inner.body, calls) || inner.variable->type->count < 32) return;
      Usage usage(*function, &summaries);
      Strides strides(program, usage, *loop);
      ElementFinder finder(strides, usage);
      finder.visit(inner.body, Guards());
      if (finder.isPackable) Packer(program, strides, std::move(finder.elements)).run(*loop);
    });
  }
}

}  // namespace inlay
