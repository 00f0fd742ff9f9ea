#include "analysis/points_to.hpp"

#include "analysis/touches.hpp"
#include "ir/evaluate.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

// Beyond this, calls share one context for each function, which only makes the answers coarser.
constexpr std::size_t kMostContexts = 20000;
constexpr int kDeepestMember = 48;

/// Of a number, a class or an array of those. Otherwise 0.
std::size_t hostSizeOf(const Type* type) {
  if (type == nullptr) return 0;
  if (type->is(TypeKind::Array)) return type->count * hostSizeOf(type->element);
  return type->record != nullptr ? type->record->hostSize : type->isArithmetic() ? type->count / 8 : 0;
}

/// What only the walk needs to know of a context.
struct Visit {
  std::size_t lastPass = 0;
  std::map<const Variable*, Int> numbers = {};
  const Expr* site = nullptr;  // the one call that it stands for
};

class Follower {
 public:
  Follower(const Kernel& kernel, AccessListener& listener) : listener_(listener) {
    context_ = &found_.contexts.emplace_back(Context{.function = kernel.function, .call = {}});
    for (const Argument& argument : kernel.arguments) {
      if (argument.transfer == nullptr) continue;
      Object* value = variable(argument.parameter);
      // A reference to a set leads straight to the objects, as a pointer does.
      const bool isSet =
          argument.transfer->form == Form::Set && !argument.transfer->type->is(TypeKind::Pointer);
      if (argument.parameter->type->isReference() && !isSet) value = *value->targets.insert(create({})).first;
      value->argument = &argument;
      value->variable = argument.parameter;
      seed(*value, *argument.transfer);
    }
  }

  PointsTo run() && {
    do {
      hasGrown_ = false;
      ++pass_;
      walk(context_->function->body);
    } while (hasGrown_);
    return std::move(found_);
  }

 private:
  Object* create(Object object) { return &found_.create(std::move(object)); }
  Object* memberOf(Object& whole, const Field* field) { return &found_.memberOf(whole, field); }

  void seed(Object& object, const Transfer& transfer) {
    if (transfer.form == Form::Pointer || transfer.form == Form::Set) {
      object.pointer = &transfer;
      hostPointers_[{transfer.declaration, transfer.type->unqualified}].push_back(&object);
    }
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
        const Transfer* upload = transfer.start != nullptr ? transfer.start : &transfer;
        const auto [entry, isNew] = uploads_.try_emplace(upload);
        if (isNew) entry->second = create({.argument = object.argument, .upload = upload});
        pointer.targets.insert(pointer.firstTarget = entry->second);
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
    set->anyCase = transfer.cases.empty() ? nullptr : transfer.cases.front();
    pointer.targets.insert(set);
    for (const Transfer* member : isNew ? transfer.cases : std::vector<Transfer*>()) {
      Object& holder = *create({.argument = pointer.argument});
      seed(holder, *member);
      const Record* record = member->element->type->record->origin;
      std::set<const Record*> classes(record->ancestors.begin(), record->ancestors.end());
      classes.insert({record, nullptr});
      for (const Record* base : classes) cases_[set][base].push_back(*holder.targets.begin());
    }
  }

  /// False for a local that is known to be of an unrelated class.
  static bool mayBe(const Object& object, const Record& base) {
    const Type* type = object.variable != nullptr && !object.isPunned ? object.type() : nullptr;
    const Record* record = type != nullptr ? type->withoutArrays()->record : nullptr;
    return record == nullptr || record->tag == 0 || record->derivesFrom(base) || base.derivesFrom(*record);
  }

  /// With those objects of each set that derive from `base`, or all if that is null, in the set's place.
  Refs expanded(const Refs& refs, const Record* base) {
    Refs objects;
    for (Object* object : refs) {
      const auto set = cases_.find(object);
      if (set == cases_.end()) {
        if (base == nullptr || mayBe(*object, *base)) objects.insert(object);
        continue;
      }
      const std::vector<Object*>& members = set->second[base != nullptr ? base->origin : nullptr];
      objects.insert(members.begin(), members.end());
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
    if (named->value != nullptr) initialize(*object, named->type, *named->value);
    return object;
  }

  Site site(const Expr& expr) const { return {expr, isInLoop_, *context_}; }

  void point(Object& pointer, const Refs& targets) {
    for (Object* target : Refs(targets)) hasGrown_ |= pointer.targets.insert(target).second;
  }

  void copy(Object& target, Object& source, int depth = 0) {
    if (&target == &source || depth > kDeepestMember) return;
    point(target, source.targets);
    for (const auto& [field, member] : std::map(source.members))
      copy(*memberOf(target, field), *member, depth + 1);
  }

  // A pointer's value is what it points to; a record's is the objects that hold it.
  void store(Object& target, const Type* type, const Refs& value) {
    if (type->isReference() || type->is(TypeKind::Pointer)) return point(target, value);
    if (!holdsPointers(type)) return;
    for (Object* source : value) copy(target, *source);
  }

  void initialize(Object& target, const Type* type, const Expr& value) {
    target.isIndexed |= type->is(TypeKind::Array);
    if (value.is(ExprKind::Construct)) {
      call(value, *value.function, {&target});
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
    if (record->destructor != nullptr) call(expr, *record->destructor, {&object});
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
        takesPointers && found_.contexts.size() < kMostContexts ? known : shared_[{&callee, isInLoop_}];
    if (chosen == nullptr)
      chosen = &found_.contexts.emplace_back(Context{&callee, context_, expr.location, isInLoop_});
    visits_[chosen].site = &chosen == &known ? &expr : nullptr;
    return known = chosen;
  }

  Refs call(const Expr& expr, Function& callee, const Refs& self) {
    Context* inner = contextFor(expr, callee);
    Visit& visit = visits_[inner];
    for (std::size_t position = 0; position < callee.parameters.size(); ++position) {
      const Variable* parameter = callee.parameters[position];
      Context* outer = std::exchange(context_, inner);
      Object* object = variable(parameter);
      context_ = outer;
      initialize(*object, parameter->type, *expr.operand(position));
      const std::optional<Int> number =
          visit.site == &expr && callee.isNative ? knownNumber(*expr.operand(position)) : std::nullopt;
      if (number && isOnlyRead(callee.body, parameter)) visit.numbers[parameter] = *number;
    }
    Context* outer = std::exchange(context_, inner);
    if (callee.self != nullptr) point(*variable(callee.self), self);
    listener_.call({outer == &found_.contexts.front() ? nullptr : outer, inner, expr, callee,
                    callee.parameters.empty() ? self : variable(callee.parameters[0])->targets});
    if (std::exchange(visit.lastPass, pass_) != pass_) {
      if (callee.initializer != nullptr) {
        for (Object* object : Refs(variable(callee.self)->targets))
          initialize(*object, callee.result, *callee.initializer);
      }
      walk(callee.body);
    }
    Object* result = own(&callee);
    context_ = outer;
    return callee.result->isReference() || callee.result->is(TypeKind::Pointer) ? result->targets
                                                                                : Refs{result};
  }

  void walk(const Block& block) {
    for (const Stmt* stmt : block) {
      if (stmt->is(StmtKind::Declare)) {
        initialize(*variable(stmt->variable), stmt->variable->type, *stmt->expr);
      } else if (stmt->is(StmtKind::Return) && stmt->expr != nullptr) {
        initialize(*own(context_->function), context_->function->result, *stmt->expr);
      } else if (stmt->expr != nullptr) {
        evaluate(*stmt->expr);
      }
      const bool wasInLoop = std::exchange(isInLoop_, isInLoop_ || stmt->is(StmtKind::ParallelFor));
      if (stmt->is(StmtKind::ParallelFor)) variable(stmt->variable);
      walk(stmt->body);
      walk(stmt->orElse);
      if (stmt->step != nullptr) evaluate(*stmt->step);
      isInLoop_ = wasInLoop;
    }
  }

  Refs load(const Expr& expr, const Refs& places) {
    Refs targets;
    for (Object* place : places) {
      if (place->isHosts()) listener_.read(site(expr), *place);
      targets.insert(place->targets.begin(), place->targets.end());
    }
    return expr.type->is(TypeKind::Pointer) ? targets : expr.type->record != nullptr ? places : Refs{};
  }

  /// Also sees through a parameter that is given a constant, as the index of a span is.
  std::optional<Int> knownNumber(const Expr& number) {
    const std::map<const Variable*, Int>& numbers = visits_[context_].numbers;
    return constantValue(&number, [&](const Expr& part) -> std::optional<Int> {
      const auto known = numbers.find(part.is(ExprKind::Load) ? part.operand()->variable : nullptr);
      return known != numbers.end() ? std::optional(known->second) : std::nullopt;
    });
  }

  /// Moves pointers by an `offset`, which this evaluates. Without one, they may get anywhere.
  Refs moved(const Expr& expr, Refs from, const Expr* offset) {
    const std::optional<Int> distance = offset != nullptr ? knownNumber(*offset) : std::nullopt;
    if (offset != nullptr) evaluate(*offset);
    if (distance == 0) return from;
    for (Object* object : from) {
      if (object->isHosts()) listener_.step(site(expr), *object);
      object->isIndexed = true;
      if (object->field != nullptr && !object->field->type->is(TypeKind::Array)) pun(*object->parent);
    }
    return from;
  }

  /// What is all of its owner may lead on to the owner's neighbours.
  static void pun(Object& object) {
    object.isPunned = true;
    if (object.field != nullptr && object.field->parent->fields.size() == 1) pun(*object.parent);
  }

  Refs cast(const Expr& expr) {
    const Refs objects = evaluate(*expr.operand());
    if (expr.cast == CastKind::FromSet) return expanded(objects, expr.type->element->record);
    const Type* from = targetTypeOf(*expr.operand());
    const bool mergesBases = expr.cast == CastKind::ToBase && from != nullptr && from->record != nullptr &&
                             !from->record->repeatedAncestors.empty();
    const bool changesSet = setIn(expr.type) != nullptr && setIn(expr.operand()->type) != nullptr;
    for (Object* object : objects) {
      if ((expr.cast == CastKind::Reinterpret && !changesSet) || mergesBases) pun(*object);
      if (object->isHosts() && takesAddressAsNumber(expr)) listener_.expose(*object);
      // A view of something larger takes in the neighbours.
      if (expr.cast == CastKind::Reinterpret && hostSizeOf(object->type()) != 0 &&
          hostSizeOf(targetTypeOf(expr)) > hostSizeOf(object->type()))
        moved(expr, {object}, nullptr);
    }
    if (expr.operands.size() > 1) evaluate(*expr.operand(1));
    return expr.isPlace || !expr.type->isArithmetic() ? objects : Refs{};
  }

  Refs update(const Expr& expr) {
    const Refs value = expr.is(ExprKind::Assign) ? evaluate(*expr.operand(1)) : Refs{};
    const Refs places = evaluate(*expr.operand());
    const Refs old = expr.op != Operator::None ? load(expr, places) : Refs{};
    for (Object* place : places) {
      listener_.write(site(expr), *place, expr.type);
      const Refs stored = expr.op != Operator::None ? moved(expr, old, nullptr) : value;
      store(*place, expr.type, stored);
      if (place->pointer == nullptr || !place->isHosts() || !expr.type->is(TypeKind::Pointer)) continue;
      // Another path may lead to the same object.
      for (Object* twin : hostPointers_[{place->pointer->declaration, place->pointer->type->unqualified}]) {
        if (twin->field == nullptr && twin != place && twin->upload == nullptr) continue;
        point(*twin, stored);
        listener_.relink(site(expr), *twin, expanded(stored, nullptr));
      }
    }
    return expr.isPlace ? places : old;
  }

  /// One object stands for all that an expression allocates. What is moved there is still found in the old
  /// one.
  Refs allocation(const Expr& expr) {
    Refs memory;
    for (const Expr* operand : expr.operands) {
      Refs refs = evaluate(*operand);
      if (!operand->isPlace) memory.merge(refs);
    }
    if (!allocates(&expr)) return {};
    own(&expr)->isIndexed = true;
    memory.insert(own(&expr));
    return memory;
  }

  Refs intrinsic(const Expr& expr) {
    const Intrinsic& called = *expr.function->intrinsic;
    if (called.effect == Effect::Allocates || called.effect == Effect::Releases) return allocation(expr);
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
      const bool isOneObject = bytes && *bytes <= Int{hostSizeOf(pointee)};
      if (target == nullptr) continue;
      if (isMemory ? !isOneObject : target->name == "char") refs = moved(expr, refs, nullptr);
      for (Object* object : refs) {
        if (object->isHosts()) listener_.read(site(expr), *object);
        if (target->isConst || called.effect == Effect::Prints) continue;
        listener_.write(site(expr), *object, pointee != nullptr ? pointee : target);
      }
      results.insert(refs.begin(), refs.end());
    }
    if (hasEffect) listener_.effect(site(expr));
    return results;
  }

  Refs evaluate(const Expr& expr) {
    Refs refs = evaluateNode(expr);
    if (expr.isPlace || expr.type->is(TypeKind::Pointer)) context_->reached[&expr] = refs;
    return refs;
  }

  Refs evaluateNode(const Expr& expr) {
    switch (expr.kind) {
      case ExprKind::Variable:
        if (expr.variable->storage >= Storage::Constant) return {constant(expr.variable)};
        return expr.variable->type->isReference() ? variable(expr.variable)->targets
                                                  : Refs{variable(expr.variable)};
      case ExprKind::String: {
        const Variable text{
            .name = stringLiteral(expr.text), .type = expr.type, .storage = Storage::Constant};
        return {constant(&found_.strings.try_emplace(expr.text, text).first->second)};
      }
      case ExprKind::Member: {
        Refs members;
        for (Object* whole : evaluate(*expr.operand())) members.insert(memberOf(*whole, expr.field));
        return members;
      }
      case ExprKind::Index: return moved(expr, evaluate(*expr.operand(0)), expr.operand(1));
      case ExprKind::Load: return load(expr, evaluate(*expr.operand()));
      case ExprKind::Temporary:
      case ExprKind::Aggregate:
      case ExprKind::Construct:
        initialize(*own(&expr), expr.type, expr.isPlace ? *expr.operand() : expr);
        return {own(&expr)};
      case ExprKind::Cast: return cast(expr);
      case ExprKind::Assign:
      case ExprKind::Increment: return update(expr);
      case ExprKind::Call: return call(expr, *expr.function, {});
      case ExprKind::Intrinsic: return intrinsic(expr);
      case ExprKind::ConstructAt:
      case ExprKind::Destroy: {
        const Refs places = evaluate(*expr.operand());
        for (Object* place : places) {
          if (expr.is(ExprKind::Destroy)) {
            if (!expr.isImplicit || !place->isHosts())
              destroy(expr, expr.operand()->type->record, *place, true);
            continue;
          }
          listener_.write(site(expr), *place, expr.operand(1)->type);
          initialize(*place, expr.operand(1)->type, *expr.operand(1));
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
        for (Object* one : left) {
          for (Object* other : right) listener_.compare(site(expr), *one, *other);
        }
        return {};
      }
      default: {
        Refs all;
        for (const Expr* operand : expr.operands) {
          if (expr.is(ExprKind::Comma) || (expr.is(ExprKind::Conditional) && operand == expr.operand(1)))
            all.clear();
          all.merge(evaluate(*operand));
        }
        return expr.isPlace || !expr.type->isArithmetic() ? all : Refs{};
      }
    }
  }

  AccessListener& listener_;
  PointsTo found_;
  std::unordered_map<const Context*, Visit> visits_;
  std::map<std::pair<const Function*, bool>, Context*> shared_;
  std::map<const Transfer*, Object*> uploads_;
  std::map<std::pair<const void*, const Type*>, std::vector<Object*>> hostPointers_;  // by their declarations
  std::map<const Record*, Object*> sets_;
  std::map<const Object*, std::map<const Record*, std::vector<Object*>>>
      cases_;  // of each set, by their bases
  std::map<const Variable*, Object*> constants_;
  Context* context_ = nullptr;
  std::size_t pass_ = 0;
  bool isInLoop_ = false;
  bool hasGrown_ = false;
};

}  // namespace

const Object& Object::extent() const {
  const Object* widest = this;
  for (const Object* whole = this; whole != nullptr; whole = whole->parent) {
    if (whole->isPunned) widest = whole;
  }
  return *widest;
}

const Field* Object::memberAmong(const std::set<const Field*>& fields) const {
  if (field != nullptr) return fields.contains(field->origin) ? field->origin : parent->memberAmong(fields);
  if (upload == nullptr || upload->form != Form::Sequence || upload->type->record->hasTrivialCopy)
    return nullptr;
  const auto found = fields.find(static_cast<const Field*>(upload->declaration));
  return found != fields.end() ? *found : nullptr;
}

const Type* Object::type() const {
  if (field != nullptr) return field->type;
  if (upload != nullptr) return upload->element != nullptr ? upload->element->type : nullptr;
  return variable != nullptr ? variable->type->withoutReference() : nullptr;
}

std::string Object::name() const {
  if (field != nullptr && !field->parent->is(RecordKind::Span) && field->location.inUserCode()) {
    return quote(field->parent->is(RecordKind::Closure) ? field->name
                                                        : field->parent->displayName + "::" + field->name);
  }
  if (parent != nullptr) return parent->name();
  if (upload != nullptr) return quote(upload->path.substr(upload->path.find('.') + 1));
  return variable != nullptr ? quote(variable->name) : "a temporary";
}

const Refs& Context::objectsOf(const Expr& expr) const {
  static const Refs kNone;
  const auto found = reached.find(&expr);
  return found != reached.end() ? found->second : kNone;
}

Diagnostic Context::explain(Diagnostic problem) const {
  std::vector<CallStep> frames;
  for (const Context* frame = this; frame != nullptr; frame = frame->caller)
    frames.push_back({frame->function, frame->call});
  std::ranges::reverse(frames);
  return withCallChain(std::move(problem), std::move(frames));
}

Object& PointsTo::create(Object object) {
  object.number = objects.size();
  return objects.emplace_back(std::move(object));
}

Object& PointsTo::memberOf(Object& whole, const Field* field) {
  int depth = 0;
  for (const Object* outer = &whole; outer != nullptr; outer = outer->parent) ++depth;
  whole.isPunned |= depth > kDeepestMember || field->parent->is(RecordKind::Union) || field->bitWidth;
  if (depth > kDeepestMember) return whole;  // casts can nest a record in itself
  Object*& member = whole.members[field->origin];
  if (member == nullptr)
    member = &create(
        {&whole, field, whole.variable, whole.argument, whole.upload, whole.embedded, whole.isInLoop});
  return *member;
}

PointsTo followAccesses(const Kernel& kernel, AccessListener& listener) {
  return Follower(kernel, listener).run();
}

}  // namespace inlay
