#include "schedule/pack_loops.hpp"

#include <numeric>

#include "analysis/inlined_sizes.hpp"
#include "analysis/updates.hpp"
#include "check/helper_calls.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "schedule/loop_elements.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestBody = 300;  // in nodes. CUDA repeats it for each iteration of a pack
constexpr std::size_t kAccessBytes = 16;
constexpr std::size_t kMostPackedBytes = 192;  // in all packs together, which take registers

std::size_t bytesOf(const Element& element) { return layoutOf(element.type).size; }

bool areInOneRow(const Element& one, const Element& other) {
  return isSameExpression(*one.stride.array, *other.stride.array) && one.stride.hasTermsOf(other.stride);
}

/// All accesses to one element.
struct Pack {
  std::vector<const Element*> accesses;
  Variable* variable = nullptr;

  [[nodiscard]] const Element& first() const { return *accesses.front(); }
  [[nodiscard]] bool isRead() const { return std::ranges::any_of(accesses, &Element::isRead); }
  [[nodiscard]] bool isWritten() const { return std::ranges::any_of(accesses, &Element::isWritten); }
  /// The bytes that all iterations of the pack use whenever the access runs. If there are any, the elements
  /// exist.
  [[nodiscard]] Bytes usedWith(const Element* access) const {
    Bytes used;
    for (const Element* sure : accesses) {
      if (sure->guards && (sure->guards->empty() ||
                           (access->guards && std::ranges::mismatch(*sure->guards, *access->guards).in1 ==
                                                  sure->guards->end())))
        used |= sure->used;
    }
    return used;
  }
  [[nodiscard]] bool covers(const Element* access) const { return usedWith(access).any(); }
};

class Packer {
 public:
  Packer(Program& program, Strides& strides, std::vector<Element> elements, Stmt& loop)
      : program_(program), strides_(strides), elements_(std::move(elements)), loop_(loop) {}

  void run() {
    const auto firstStore = std::ranges::find_if(elements_, &Element::isWritten);
    if (firstStore == elements_.end()) return;
    phase_ = firstStore->stride.constant;
    const std::size_t largest = bytesOf(*std::ranges::max_element(elements_, {}, bytesOf));
    width_ = kAccessBytes / std::gcd(largest, kAccessBytes);
    if (!choosePacks() || !keepApart()) return;

    Block declarations;
    for (Pack& pack : packs_) declarations.push_back(declare(pack));
    for (const Element& element : elements_) wrap(element);
    loop_.packWidth = static_cast<std::uint8_t>(width_);
    loop_.entryTest = program_.boolean(true);
    for (Expr* condition : conditions_)
      loop_.entryTest = condition == conditions_.front()
                            ? condition
                            : program_.binary(Operator::And, loop_.entryTest, condition);
    Block& body = (columnsOf(loop_) != nullptr ? *loop_.body[0] : loop_).body;
    body.insert(body.begin(), declarations.begin(), declarations.end());
  }

 private:
  static bool isAmong(const Expr* value, const std::vector<Expr*>& all) {
    return std::ranges::any_of(all, [&](const Expr* other) { return isSameExpression(*value, *other); });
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

  bool canBeAligned(const Stride& stride) const {
    return (stride.constant - phase_) % width_ == 0 &&
           std::ranges::all_of(stride.terms, [&](const Stride::Term& term) {
             return strides_.isSameInLoop(term.value) || pitchOf(*term.value) != nullptr;
           });
  }

  /// What is written needs a pack for all its accesses. What is only read can do without.
  bool choosePacks() {
    for (const Element& element : elements_) {
      const auto same =
          std::ranges::find_if(packs_, [&](const Pack& pack) { return distance(element, pack) == 0; });
      (same != packs_.end() ? *same : packs_.emplace_back()).accesses.push_back(&element);
    }
    std::size_t bytes = 0;
    bool gains = false;
    std::vector<Pack> chosen;
    for (const Pack& pack : packs_) {
      const auto isCovered = [&](const Element* access) { return pack.covers(access); };
      const bool isSure = std::ranges::any_of(pack.accesses, isCovered);
      // Another launch may be writing the members that this one leaves alone.
      const auto mayStoreWhole = [&](const Element* access) {
        return access->isWritten ? pack.usedWith(access) == allBytesOf(access->type) : pack.covers(access);
      };
      const bool suffices =
          pack.isWritten() ? !pack.isRead() || std::ranges::all_of(pack.accesses, mayStoreWhole) : isSure;
      if (suffices && canBeAligned(pack.first().stride) &&
          bytes + width_ * bytesOf(pack.first()) <= kMostPackedBytes) {
        bytes += width_ * bytesOf(chosen.emplace_back(pack).first());
        gains |= isSure;
      } else if (pack.isWritten()) {
        return false;
      }
    }
    packs_ = std::move(chosen);
    return gains;
  }

  static std::optional<Int> distance(const Element& element, const Pack& pack) {
    if (!areInOneRow(element, pack.first())) return std::nullopt;
    return element.stride.constant - pack.first().stride.constant;
  }

  /// What follows a store must not touch its element by another way.
  bool keepApart() {
    for (auto store = elements_.begin(); store != elements_.end(); ++store) {
      for (auto later = store + 1; store->isWritten && !store->onlyBinds && later != elements_.end();
           ++later) {
        const Stride& one = store->stride;
        const Stride& other = later->stride;
        if (one.constant != other.constant || !one.hasTermsOf(other)) return false;
        if (isSameExpression(*one.array, *other.array)) continue;
        // Elements of one size that overlap in any other way than at one index would make iterations
        // conflict.
        const bool areNumbers = store->type->record == nullptr && later->type->record == nullptr;
        if (isSimilar(store->type, later->type) || (areNumbers && bytesOf(*store) == bytesOf(*later))) {
          require(differ(*one.array, *other.array));
        } else if (areNumbers && store->guards && later->guards) {
          continue;
        } else if (columnsOf(loop_) == nullptr) {
          require(callHelper(program_, "inlay_are_apart", Effect::None, program_.boolType(),
                             {clone(program_, loop_.expr), startOf(one), startOf(other)}));
        } else {
          return false;
        }
      }
    }
    return true;
  }

  Expr* differ(const Expr& one, const Expr& other) {
    const auto address = [&](const Expr& array) {
      Expr* copy = clone(program_, &array);
      return isSimilar(one.type, other.type)
                 ? copy
                 : program_.convert(copy, program_.pointerTo(program_.qualified(program_.voidType(), true)));
    };
    return program_.binary(Operator::NotEqual, address(one), address(other));
  }

  void require(Expr* condition) {
    Expr swapped = *condition;
    if (swapped.op == Operator::NotEqual) std::swap(swapped.operands[0], swapped.operands[1]);
    if (!isAmong(condition, conditions_) && !isAmong(&swapped, conditions_)) conditions_.push_back(condition);
  }

  /// The first iteration's element, or in two dimensions one that is aligned like it.
  Expr* startOf(const Stride& stride) {
    Expr* start = clone(program_, stride.array);
    for (const auto [term, isNegated] : stride.terms) {
      if (strides_.isSameInLoop(term) && !isAmong(term, pitches_))
        start = program_.binary(isNegated ? Operator::Subtract : Operator::Add, start, clone(program_, term));
    }
    if (stride.constant == 0) return start;
    return program_.binary(stride.constant < 0 ? Operator::Subtract : Operator::Add, start,
                           program_.number(std::max(stride.constant, -stride.constant)));
  }

  Stmt* declare(Pack& pack) {
    const Stride& stride = pack.first().stride;
    for (const Stride::Term& term : stride.terms) {
      Expr* pitch = strides_.isSameInLoop(term.value) ? nullptr : pitchOf(*term.value);
      if (pitch == nullptr || constantValue(pitch) || width_ == 1) continue;
      pitches_.push_back(pitch);
      const Type* type = pitch->type->count >= 32 ? pitch->type : program_.intType();
      Expr* rest = program_.binary(Operator::Remainder, program_.convert(clone(program_, pitch), type),
                                   program_.literal(type, width_));
      require(program_.binary(Operator::Equal, rest, program_.literal(type, 0)));
    }
    pack.variable = program_.incidental(nameOf(pack), stride.array->type);
    pack.variable->isPack = true;
    return program_.declare(pack.variable, startOf(stride));
  }

  /// After its array, or if that has several, after the variable that gets the element.
  std::string nameOf(const Pack& pack) const {
    const Expr* array = pack.first().stride.array;
    while (array->variable == nullptr &&
           (array->field == nullptr || array->field->parent->is(RecordKind::Span)) &&
           !array->operands.empty())
      array = array->operand();
    std::string name = array->variable != nullptr ? array->variable->name
                       : array->field != nullptr  ? array->field->name
                                                  : "array";
    // Of an array's packs, the one with the simplest index has its name.
    const auto sibling = std::ranges::min_element(packs_, {}, [&](const Pack& other) {
      return std::pair(!isSameExpression(*other.first().stride.array, *pack.first().stride.array),
                       other.first().stride.terms.size());
    });
    if (&*sibling != &pack) {
      const std::vector<Stride::Term>& terms = pack.first().stride.terms;
      const bool isEarlier =
          std::ranges::any_of(terms, &Stride::Term::isNegated) || pack.first().stride.constant < phase_ ||
          std::ranges::any_of(
              terms,
              [](const Stride::Term& term) {
                return anyExpr(term.value, [](const Expr* part) { return part->op == Operator::Subtract; });
              });
      name = !pack.first().name.empty()
                 ? pack.first().name
                 : name + (name.ends_with('_') ? "" : "_") + (isEarlier ? "earlier" : "later");
    }
    return name + (name.ends_with('_') ? "pack" : "_pack");
  }

  void wrap(const Element& element) {
    const auto serves = [&](const Pack& pack, Int farthest) {
      const std::optional<Int> away = distance(element, pack);
      return away && *away <= farthest && -*away <= farthest &&
             (*away == 0 ? pack.isWritten() || pack.covers(&element)
                         : !pack.isWritten() && pack.covers(&element));
    };
    auto pack = std::ranges::find_if(packs_, [&](const Pack& own) { return serves(own, 0); });
    if (pack == packs_.end())
      pack = std::ranges::find_if(packs_, [&](const Pack& near) { return serves(near, width_ - 1); });
    if (pack == packs_.end() || element.place == nullptr) return;
    Expr*& place = *element.place;
    std::vector<Expr*> arguments = {program_.value(pack->variable), place};
    if (const Int away = distance(element, *pack).value_or(0); away != 0)
      arguments.push_back(program_.number(away));
    const char* access = !element.isWritten ? ".read" : pack->isRead() ? ".update" : ".write";
    place = callHelper(program_, access, Effect::Marks, program_.referenceTo(place->type), arguments);
  }

  Program& program_;
  Strides& strides_;
  std::vector<Element> elements_;
  Stmt& loop_;
  std::vector<Pack> packs_;
  std::vector<Expr*> conditions_;
  std::vector<Expr*> pitches_;
  Int width_ = 1;
  Int phase_ = 0;  // the constant of the elements that start a pack, modulo the width
};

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
      if (!isShortAndStraight(inner.body, kLargestBody) || inner.variable->type->count < 32) return;
      Usage usage(*function, &summaries);
      Strides strides(program, usage, *loop);
      if (auto elements = findElements(inner.body, strides, usage, summaries))
        Packer(program, strides, std::move(*elements), *loop).run();
    });
  }
}

}  // namespace inlay
