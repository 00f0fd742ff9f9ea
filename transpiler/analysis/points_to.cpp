#include "analysis/points_to.hpp"

#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

// Beyond this, calls share one context for each function, which only makes the answers coarser.
constexpr std::size_t kMostContexts = 20000;
constexpr int kDeepestMember = 48;

/// One function as one chain of calls reaches it.
struct Context {
  Function* function = nullptr;
  Context* caller = nullptr;
  Location call;
  bool isInLoop = false;
  std::size_t lastPass = 0;
  std::map<const void*, Object*> objects =
      {};  // of its variables and temporaries; a reference's points to its target
  std::map<std::pair<const Expr*, const Function*>, Context*> callees = {};
  std::map<const Variable*, Int> numbers = {};
  const Expr* site = nullptr;  // the one call that it stands for
};

bool hasVaryingPart(const Object& object) {
  return object.dependsOnIteration || std::ranges::any_of(object.members, [](const auto& member) {
           return hasVaryingPart(*member.second);
         });
}

class Follower {
 public:
  Follower(const Kernel& kernel, AccessListener& listener, Iterations iterations)
      : listener_(listener), iterations_(iterations) {
    context_ = &contexts_.emplace_back(Context{.function = kernel.function, .call = {}});
    for (const Argument& argument : kernel.arguments) {
      if (argument.transfer == nullptr) continue;
      Object* value = variable(argument.parameter);
      // A reference to a set leads straight to the objects, as a pointer does.
      const bool isSet =
          argument.transfer->form == Form::Set && !argument.transfer->type->is(TypeKind::Pointer);
      if (argument.parameter->type->isReference() && !isSet)
        value = value->targets.insert({create({}), false}).first->object;
      value->argument = &argument;
      value->variable = argument.parameter;
      seed(*value, *argument.transfer);
    }
  }

  void run() {
    do {
      hasGrown_ = false;
      ++pass_;
      fixedReads_.clear();
      walk(context_->function->body);
    } while (hasGrown_);
    listener_.finish();
  }

 private:
  Object* create(Object object) {
    object.number = objects_.size();
    return &objects_.emplace_back(std::move(object));
  }

  Object* memberOf(Object& whole, const Field* field) {
    int depth = 0;
    for (const Object* outer = &whole; outer != nullptr; outer = outer->parent) ++depth;
    if (depth > kDeepestMember) return &whole;  // casts can nest a record in itself
    Object*& member = whole.members[field->origin];
    if (member == nullptr)
      member = create(
          {&whole, field, whole.variable, whole.argument, whole.upload, whole.embedded, whole.isInLoop});
    return member;
  }

  void seed(Object& object, const Transfer& transfer) {
    switch (transfer.form) {
      case Form::Embedded: object.embedded = &transfer; [[fallthrough]];
      case Form::Array: return seed(object, *transfer.element);
      case Form::Record:
        for (const Transfer::Member& member : transfer.members)
          seed(*memberOf(object, member.field), *member.transfer);
        return;
      case Form::Set: return seedSet(object, transfer);
      case Form::Pointer:
      case Form::Sequence: {
        Object& pointer =
            transfer.form == Form::Sequence ? *memberOf(object, transfer.type->record->fields[0]) : object;
        const auto [entry, isNew] = uploads_.try_emplace(&transfer);
        if (isNew) entry->second = create({.argument = object.argument, .upload = &transfer});
        pointer.targets.insert({entry->second, false});
        if (isNew && transfer.element != nullptr) seed(*entry->second, *transfer.element);
        return;
      }
      default: return;
    }
  }

  // One object stands for all of a set's, so that a pointer to a large set costs no more than another.
  void seedSet(Object& pointer, const Transfer& transfer) {
    const auto [entry, isNew] = sets_.try_emplace(setIn(transfer.type));
    if (isNew) entry->second = create({.argument = pointer.argument, .standsForSet = true});
    Object* set = entry->second;
    pointer.targets.insert({set, false});
    for (const Transfer* member : isNew ? transfer.cases : std::vector<Transfer*>()) {
      Object& holder = *create({.argument = pointer.argument});
      seed(holder, *member);
      const Record* record = member->element->type->record->origin;
      std::set<const Record*> classes(record->ancestors.begin(), record->ancestors.end());
      classes.insert({record, nullptr});
      for (const Record* base : classes) cases_[set][base].push_back(holder.targets.begin()->object);
    }
  }

  /// With those objects of each set that derive from `base`, or all if that is null, in the set's place.
  Refs expanded(const Refs& refs, const Record* base) {
    Refs objects;
    for (const Object::Ref ref : refs) {
      const auto set = cases_.find(ref.object);
      if (set == cases_.end()) {
        objects.insert(ref);
        continue;
      }
      for (Object* member : set->second[base != nullptr ? base->origin : nullptr])
        objects.insert({member, ref.varies});
    }
    return objects;
  }

  Object* own(const void* key, const Variable* named = nullptr) {
    Object*& object = context_->objects[key];
    if (object == nullptr) object = create({.variable = named, .isInLoop = isInLoop_});
    return object;
  }
  Object* variable(const Variable* named) { return own(named, named); }

  Object* constant(const Variable* named) {
    Object*& object = constants_[named];
    if (object != nullptr) return object;
    object = create({.variable = named});
    if (named->value != nullptr) construct(*object, named->type, *named->value);
    return object;
  }

  Site site(const Expr& expr) const {
    return {expr, isInLoop_, [context = context_](Diagnostic problem) {
              std::vector<CallStep> frames;
              for (const Context* frame = context; frame != nullptr; frame = frame->caller)
                frames.push_back({frame->function, frame->call});
              std::ranges::reverse(frames);
              return withCallChain(std::move(problem), std::move(frames));
            }};
  }

  void point(Object& pointer, const Refs& targets, bool varies = false) {
    for (const Object::Ref target : Refs(targets))
      hasGrown_ |= pointer.targets.insert({target.object, target.varies || varies}).second;
  }

  void copy(Object& target, Object::Ref source, int depth = 0) {
    if (&target == source.object || depth > kDeepestMember) return;
    point(target, source.object->targets, source.varies);
    for (const auto& [field, member] : std::map(source.object->members))
      copy(*memberOf(target, field), {member, source.varies}, depth + 1);
  }

  // A pointer's value is what it points to; a record's is the objects that hold it.
  void store(Object& target, const Type* type, const Refs& value) {
    if (type->isReference() || type->is(TypeKind::Pointer)) return point(target, value);
    if (!holdsPointers(type)) return;
    for (const Object::Ref source : value) copy(target, source);
  }

  /// Whether anything that `evaluation` reads may differ between iterations.
  template <class Evaluation>
  bool varies(const Evaluation& evaluation) {
    const std::size_t before = varyingReads_;
    evaluation();
    return varyingReads_ != before || isUnderVaryingTest_;
  }

  void initialize(Object& target, const Type* type, const Expr& value) {
    const std::size_t before = varyingReads_;
    construct(target, type, value);
    // The parts of braces speak for themselves, and a constant does not depend on the test that it is under.
    if (varyingReads_ != before && !type->isReference() && !value.is(ExprKind::Aggregate))
      target.dependsOnIteration = true;
  }

  void construct(Object& target, const Type* type, const Expr& value) {
    if (value.is(ExprKind::Construct)) {
      call(value, *value.function, {{&target, false}});
    } else if (value.is(ExprKind::Aggregate)) {
      const Record* record = value.type->record;
      for (std::size_t i = 0; i < value.operands.size(); ++i) {
        const bool isMember = record != nullptr && i >= record->bases.size();
        Object* part =
            isMember ? memberOf(target, value.field != nullptr ? value.field
                                                               : record->fields[i - record->bases.size()])
                     : &target;
        initialize(*part, value.operand(i)->type, *value.operand(i));
      }
    } else {
      store(target, type, evaluate(value));
    }
    if (!type->isReference()) destroy(value, type->record, target, false);
  }

  void destroy(const Expr& expr, const Record* record, Object& object, bool withParts) {
    if (record == nullptr) return;
    if (record->destructor != nullptr) call(expr, *record->destructor, {{&object, false}});
    const bool partsAreDone = !withParts && (expr.is(ExprKind::Aggregate) || expr.is(ExprKind::Construct));
    if (record->is(RecordKind::Union) || partsAreDone) return;
    for (const Base& base : record->bases) destroy(expr, base.record, object, true);
    for (const Field* field : record->fields) {
      if (needsDestruction(field->type))
        destroy(expr, field->type->withoutArrays()->record, *memberOf(object, field), true);
    }
  }

  Context* contextFor(const Expr& expr, Function& callee) {
    Context*& known = context_->callees[{&expr, &callee}];
    for (Context* outer = context_; known == nullptr && outer != nullptr; outer = outer->caller) {
      if (outer->function == &callee && outer->isInLoop == isInLoop_) known = outer;
    }
    if (known != nullptr) return known;
    const bool takesPointers =
        callee.self != nullptr || std::ranges::any_of(callee.parameters, holdsPointers, &Variable::type);
    Context*& chosen =
        takesPointers && contexts_.size() < kMostContexts ? known : shared_[{&callee, isInLoop_}];
    if (chosen == nullptr)
      chosen = &contexts_.emplace_back(Context{&callee, context_, expr.location, isInLoop_});
    chosen->site = &chosen == &known ? &expr : nullptr;
    return known = chosen;
  }

  Refs call(const Expr& expr, Function& callee, const Refs& self) {
    Context* inner = contextFor(expr, callee);
    for (std::size_t position = 0; position < callee.parameters.size(); ++position) {
      const Variable* parameter = callee.parameters[position];
      Context* outer = std::exchange(context_, inner);
      Object* object = variable(parameter);
      context_ = outer;
      initialize(*object, parameter->type, *expr.operand(position));
      const std::optional<Int> number =
          inner->site == &expr && callee.isNative ? knownNumber(*expr.operand(position)) : std::nullopt;
      if (number && isOnlyRead(callee.body, parameter)) inner->numbers[parameter] = *number;
    }
    Context* outer = std::exchange(context_, inner);
    if (callee.self != nullptr) point(*variable(callee.self), self);
    listener_.call({outer == &contexts_.front() ? nullptr : outer, inner, expr, callee,
                    callee.parameters.empty() ? self : variable(callee.parameters[0])->targets});
    if (std::exchange(inner->lastPass, pass_) != pass_) {
      if (callee.initializer != nullptr) {
        for (const Object::Ref object : Refs(variable(callee.self)->targets))
          initialize(*object.object, callee.result, *callee.initializer);
      }
      walk(callee.body);
    }
    Object* result = own(&callee);
    context_ = outer;
    return callee.result->isReference() || callee.result->is(TypeKind::Pointer) ? result->targets
                                                                                : Refs{{result, false}};
  }

  void walk(const Block& block) {
    const bool wasUnderVaryingTest = isUnderVaryingTest_;
    for (const Stmt* stmt : block) {
      bool isVaryingTest = isUnderVaryingTest_;
      if (stmt->is(StmtKind::Declare)) {
        initialize(*variable(stmt->variable), stmt->variable->type, *stmt->expr);
      } else if (stmt->is(StmtKind::Return) && stmt->expr != nullptr) {
        initialize(*own(context_->function), context_->function->result, *stmt->expr);
      } else if (stmt->expr != nullptr) {
        isVaryingTest = varies([&] { evaluate(*stmt->expr); });
      }
      if (stmt->is(StmtKind::ParallelFor)) {
        const bool isFixed = iterations_ == Iterations::WithinRow
                                 ? columnsOf(*stmt) != nullptr
                                 : iterations_ == Iterations::WithinColumn && isInLoop_;
        variable(stmt->variable)->dependsOnIteration = !isFixed;
      }
      const bool wasInLoop = std::exchange(isInLoop_, isInLoop_ || stmt->is(StmtKind::ParallelFor));
      const bool before = std::exchange(isUnderVaryingTest_, isVaryingTest);
      walk(stmt->body);
      walk(stmt->orElse);
      if (stmt->step != nullptr) evaluate(*stmt->step);
      isInLoop_ = wasInLoop;
      // A branch that leaves decides about the rest of the block too.
      if (!stmt->is(StmtKind::If) || (fallsThrough(stmt->body) && fallsThrough(stmt->orElse)))
        isUnderVaryingTest_ = before;
    }
    isUnderVaryingTest_ = wasUnderVaryingTest;
  }

  Refs load(const Expr& expr, const Refs& places) {
    Refs targets;
    for (const Object::Ref place : places) {
      bool isVarying = place.varies || hasVaryingPart(*place.object);
      for (const Object* whole = place.object; whole != nullptr; whole = whole->parent)
        isVarying |= whole->dependsOnIteration;
      if (isVarying) ++varyingReads_;
      if (place.object->isHosts()) listener_.read(site(expr), place);
      if (place.object->isHosts() && !place.varies) fixedReads_.push_back(place.object);
      for (const Object::Ref target : place.object->targets)
        targets.insert({target.object, target.varies || place.varies});
    }
    return expr.type->is(TypeKind::Pointer) ? targets : expr.type->record != nullptr ? places : Refs{};
  }

  /// Also sees through a parameter that is given a constant, as the index of a span is.
  std::optional<Int> knownNumber(const Expr& number) const {
    return constantValue(&number, [&](const Expr& part) -> std::optional<Int> {
      const auto known = context_->numbers.find(part.is(ExprKind::Load) ? part.operand()->variable : nullptr);
      return known != context_->numbers.end() ? std::optional(known->second) : std::nullopt;
    });
  }

  /// Where pointers get to by an `offset`, which this evaluates. Without one, they may get anywhere.
  Refs moved(const Expr& expr, const Refs& from, const Expr* offset) {
    const std::optional<Int> distance = offset != nullptr ? knownNumber(*offset) : std::nullopt;
    const bool isVarying =
        !distance && (offset == nullptr || varies([&] { evaluate(*offset); })) && isInLoop_;
    Refs to;
    for (const Object::Ref ref : from) {
      if (distance != 0 && ref.object->isHosts()) listener_.step(site(expr), *ref.object);
      to.insert({ref.object, ref.varies || isVarying});
    }
    return to;
  }

  Refs update(const Expr& expr) {
    const auto firstRead = static_cast<std::ptrdiff_t>(fixedReads_.size());
    Refs value;
    const bool isVarying =
        varies([&] { value = expr.is(ExprKind::Assign) ? evaluate(*expr.operand(1)) : Refs{}; });
    const std::set<const Object*> sources(fixedReads_.begin() + firstRead, fixedReads_.end());
    const Refs places = evaluate(*expr.operand());
    const Refs old = expr.op != Operator::None ? load(expr, places) : Refs{};
    for (const Object::Ref place : places) {
      listener_.write(
          site(expr), place, expr.type,
          expr.op != Operator::None || sources.contains(place.object) || (isVarying && !isUnderVaryingTest_));
      place.object->dependsOnIteration |= isInLoop_ && isVarying && !place.object->isHosts();
      store(*place.object, expr.type, expr.op != Operator::None ? moved(expr, old, nullptr) : value);
    }
    return expr.isPlace ? places : old;
  }

  Refs intrinsic(const Expr& expr) {
    const Intrinsic& called = *expr.function->intrinsic;
    const bool isMemory = called.effect == Effect::Bytes;
    const std::optional<Int> bytes = isMemory ? constantValue(expr.operands.back()) : std::nullopt;
    const bool hasEffect =
        called.effect == Effect::Prints || (expr.type->is(TypeKind::Void) && !called.isBuiltin);
    Refs results;
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      const Expr& operand = *expr.operand(i);
      Refs refs = evaluate(operand);
      if (!operand.isPlace && !operand.type->is(TypeKind::Pointer)) continue;
      const std::vector<Variable*>& parameters = expr.function->parameters;
      const Type* target = (i < parameters.size() ? parameters[i]->type : operand.type)->element;
      const Type* pointee = operand.isCast(CastKind::Reinterpret) ? operand.operand()->type->element : target;
      const bool isOneObject =
          bytes && pointee != nullptr &&
          *bytes <= Int{pointee->record ? pointee->record->hostSize : pointee->count / 8};
      if (target == nullptr) continue;
      if (isMemory ? !isOneObject : target->name == "char") refs = moved(expr, refs, nullptr);
      for (const Object::Ref ref : refs) {
        if (ref.object->isHosts()) listener_.read(site(expr), ref);
        if (target->isConst || called.effect == Effect::Prints) continue;
        // The user's intrinsics may be atomic, so where they write is the user's business.
        listener_.write(site(expr), {ref.object, ref.varies || !called.isBuiltin},
                        pointee != nullptr ? pointee : target, false);
      }
      results.insert(refs.begin(), refs.end());
    }
    if (!called.isPure() || called.kind == Intrinsic::Kind::Constant) ++varyingReads_;
    if (hasEffect) listener_.effect(site(expr));
    return results;
  }

  Refs evaluate(const Expr& expr) {
    Refs refs = evaluateNode(expr);
    if (expr.isPlace || expr.type->is(TypeKind::Pointer)) listener_.reach(expr, refs);
    return refs;
  }

  Refs evaluateNode(const Expr& expr) {
    if (expr.isCast(CastKind::FromSet))
      return expanded(evaluate(*expr.operand()), expr.type->element->record);
    switch (expr.kind) {
      case ExprKind::Variable:
        if (expr.variable->storage >= Storage::Constant) return {{constant(expr.variable), false}};
        return expr.variable->type->isReference() ? variable(expr.variable)->targets
                                                  : Refs{{variable(expr.variable), false}};
      case ExprKind::Member: {
        Refs members;
        for (const Object::Ref whole : evaluate(*expr.operand()))
          members.insert({memberOf(*whole.object, expr.field), whole.varies});
        return members;
      }
      case ExprKind::Index: return moved(expr, evaluate(*expr.operand(0)), expr.operand(1));
      case ExprKind::Load: return load(expr, evaluate(*expr.operand()));
      case ExprKind::Temporary:
      case ExprKind::Aggregate:
      case ExprKind::Construct:
        initialize(*own(&expr), expr.type, expr.isPlace ? *expr.operand() : expr);
        return {{own(&expr), false}};
      case ExprKind::Assign:
      case ExprKind::Increment: return update(expr);
      case ExprKind::Call: return call(expr, *expr.function, {});
      case ExprKind::Intrinsic: return intrinsic(expr);
      case ExprKind::ConstructAt:
      case ExprKind::Destroy: {
        const Refs places = evaluate(*expr.operand());
        for (const Object::Ref place : places) {
          if (expr.is(ExprKind::Destroy)) {
            destroy(expr, expr.operand()->type->record, *place.object, true);
            continue;
          }
          listener_.write(site(expr), place, expr.operand(1)->type, false);
          initialize(*place.object, expr.operand(1)->type, *expr.operand(1));
        }
        return places;
      }
      case ExprKind::Binary: {
        if (expr.type->is(TypeKind::Pointer)) {
          const std::size_t pointer = expr.operand(0)->type->is(TypeKind::Pointer) ? 0 : 1;
          return moved(expr, evaluate(*expr.operand(pointer)), expr.operand(1 - pointer));
        }
        const Refs left = expanded(evaluate(*expr.operand(0)), nullptr);
        const Refs right = expanded(evaluate(*expr.operand(1)), nullptr);
        if (std::ranges::any_of(left, &Object::Ref::varies)) ++varyingReads_;
        for (const Object::Ref one : left) {
          for (const Object::Ref other : right) listener_.compare(site(expr), *one.object, *other.object);
        }
        return {};
      }
      default: {
        Refs all;
        for (const Expr* operand : expr.operands) {
          if (expr.is(ExprKind::Comma)) all.clear();
          all.merge(evaluate(*operand));
        }
        return expr.isPlace || !expr.type->isArithmetic() ? all : Refs{};
      }
    }
  }

  AccessListener& listener_;
  Iterations iterations_;
  std::deque<Object> objects_;
  std::deque<Context> contexts_;
  std::map<std::pair<const Function*, bool>, Context*> shared_;
  std::map<const Transfer*, Object*> uploads_;
  std::map<const Record*, Object*> sets_;
  std::map<const Object*, std::map<const Record*, std::vector<Object*>>>
      cases_;  // of each set, by their bases
  std::map<const Variable*, Object*> constants_;
  Context* context_ = nullptr;
  std::size_t pass_ = 0;
  std::size_t varyingReads_ = 0;
  std::vector<const Object*> fixedReads_;  // of the host's memory, at the same place in each iteration
  bool isInLoop_ = false;
  bool isUnderVaryingTest_ = false;
  bool hasGrown_ = false;
};

}  // namespace

void followAccesses(const Kernel& kernel, AccessListener& listener, Iterations iterations) {
  Follower(kernel, listener, iterations).run();
}

}  // namespace inlay
