// The walk that makes a trace.
#include <utility>

#include "analysis/inlined_sizes.hpp"
#include "analysis/trace.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"

namespace inlay {
namespace {

using Kind = Value::Kind;

// In nodes, with all that it calls. A larger function is entered only if it has to do with what is written.
constexpr std::size_t kLargestHelper = 1500;

/// What the user's own CUDA code does with an address is the user's business.
bool isOfUsersIntrinsic(const Touch& touch) {
  return touch.expr->is(ExprKind::Intrinsic) && !touch.expr->function->intrinsic->isBuiltin &&
         touch.kind != Touch::Kind::Atomic;
}

bool isCritical(const Stmt* stmt) { return stmt->sharing == Sharing::Critical; }

/// Control may arrive other than through the statements round the target.
bool hasFreeJumps(const Function& function) {
  return contains(function.body, StmtKind::Label) || anyStmt(function.body, [](const Stmt* stmt) {
           const auto isCase = [](const Stmt* inner) { return inner->is(StmtKind::Case); };
           return !stmt->is(StmtKind::Switch) &&
                  (std::ranges::any_of(stmt->body, isCase) || std::ranges::any_of(stmt->orElse, isCase));
         });
}

}  // namespace

class Trace::Walker {
 public:
  Walker(Trace& trace, const Kernel& kernel) : trace_(trace), sizes_(CallGraph({kernel.function})) {}

  void run(const Kernel& kernel) {
    for (const Context& context : trace_.pointsTo_.contexts) {
      forEachTouch(context, [&](const Touch& touch, Object& object) {
        if (touch.writes()) trace_.written_[&object.root()].insert(&object);
      });
    }
    const Context& context = trace_.pointsTo_.contexts.front();
    point_ = &trace_.points_.emplace_back();
    for (const Argument& argument : kernel.arguments) {
      const auto holder = context.objects.find(argument.parameter);
      if (holder != context.objects.end() && holder->second->argument == nullptr &&
          !holder->second->targets.empty())
        store(*holder->second, addressOf(**holder->second->targets.begin(), argument.parameter->type));
    }
    enter(context, [] {});
    trace_.results_.push_back(resultOf(context));
  }

 private:
  /// A call that is under way.
  struct Frame {
    const Context* context = nullptr;
    Point* entry = nullptr;
    bool hasFreeJumps = false;
    std::vector<const Point*> returns = {};
    std::vector<const Point*> breaks = {};
    std::vector<const Point*> continues = {};
    const Point* switchEntry = nullptr;
    std::vector<Point*> openJoins = {};                  // which reach to its end
    std::map<const Variable*, const Value*> fixed = {};  // the parameters that cannot change
  };

  template <class Visit>
  static void forEachTouch(const Context& context, const Visit& visit) {
    forEachExpr(*context.function, [&](const Expr* expr) {
      for (const Touch& touch : touchesOf(*expr)) {
        for (Object* object : context.objectsOf(*touch.place)) visit(touch, *object);
      }
    });
  }

  const Value* add(Value value) {
    if (value.point == nullptr) value.point = point_;
    return trace_.add(std::move(value));
  }
  const Value* number(const Type* type, Int value) {
    return add({.kind = Kind::Number, .type = type, .number = value});
  }
  const Value* addressOf(Object& object, const Type* type) {
    return add({.kind = Kind::Address, .type = type, .object = &object});
  }
  Object& own(const void* key) const { return *frame_.context->objects.at(key); }
  /// Null unless it is a parameter with one value. Its object cannot tell that, if a recursive call shares
  /// it.
  const Value* fixedValueOf(const Variable* variable) const {
    const auto found = frame_.fixed.find(variable);
    return found != frame_.fixed.end() ? found->second : nullptr;
  }
  const Value* resultOf(const Context& context) {
    const auto result = context.objects.find(context.function);
    return result != context.objects.end() ? trace_.readOf(*result->second, context.function->result, point_)
                                           : add({.type = context.function->result});
  }

  Point* after(const Point* previous, Point point) {
    point.serial = trace_.points_.size();
    point.previous = previous;
    point.loop = loop_;
    point.last = point.kind == Point::Kind::Assumption ? 0 : point.serial;
    Point& added = trace_.points_.emplace_back(std::move(point));
    added.assumption = added.kind == Point::Kind::Assumption ? &added : previous->assumption;
    return &added;
  }
  Point* assume(const Point* point, const Value* test, bool holds, bool endsLoop = false) {
    return after(point, {.kind = Point::Kind::Assumption,
                         .value = test,
                         .holds = holds,
                         .endsLoop = endsLoop,
                         .context = frame_.context});
  }
  /// Null stands for a place that control does not reach.
  const Point* join(std::vector<const Point*> points) {
    std::erase(points, nullptr);
    if (points.size() <= 1) return points.empty() ? nullptr : points[0];
    const Point* common = points[0];
    for (const Point* point : points) common = commonPoint(common, point);
    return after(common, {.kind = Point::Kind::Join, .predecessors = std::move(points)});
  }
  /// A point that control may reach from anywhere in the function after `first`.
  const Point* anywhereAfter(const Point* first) {
    return frame_.openJoins.emplace_back(after(first, {.kind = Point::Kind::Join}));
  }

  void store(Object& object, const Value* value, bool isCertain = true, Location location = {},
             const Value* address = nullptr) {
    if (object.isHosts() && trace_.isShared(object)) return;
    point_ = after(point_, {.kind = Point::Kind::Store,
                            .object = &object,
                            .value = value,
                            .holds = isCertain,
                            .context = frame_.context,
                            .address = address,
                            .location = location});
    trace_.stores_[&object.root()].push_back(point_);
  }

  /// `access` lacks its object, context and point.
  void note(Access access) {
    const Refs& objects = frame_.context->objectsOf(*access.touch.place);
    access.context = frame_.context;
    access.point = point_;
    for (Object* object : objects) {
      access.object = object;
      record(loop_, access);
      if (!access.touch.writes()) continue;
      if (trace_.isShared(*object))
        trace_.results_.insert(trace_.results_.end(), {access.address, access.stored});
      store(*object, access.stored, objects.size() == 1, access.touch.expr->location,
            access.bytes == nullptr ? access.address : nullptr);
      if (destructors_ > 0) trace_.writtenUnseen_[&object->root()].insert(object);
    }
  }

  void record(ParallelLoop* loop, const Access& access) {
    if (loop == nullptr) return;
    if (access.touch.writes()) loop->written.insert(access.object);
    if (trace_.isShared(*access.object) && !isOfUsersIntrinsic(access.touch))
      loop->accesses.push_back(access);
  }

  const Value* read(const Expr& place, const Value* address, const Type* type) {
    const Refs& objects = frame_.context->objectsOf(place);
    return add({.kind = Kind::Read,
                .type = type,
                .operands = {address},
                .places = {objects.begin(), objects.end()},
                .context = frame_.context});
  }

  void initialize(Object& target, const Type* type, const Expr& value, const Value* address = nullptr) {
    if (value.is(ExprKind::Construct)) {
      call(value, *value.function, address != nullptr ? address : addressOf(target, type));
    } else if (value.is(ExprKind::Aggregate)) {
      const Record* record = value.type->record;
      for (std::size_t i = 0; i < value.operands.size(); ++i) {
        const Field* field = record == nullptr || i < record->bases.size() ? nullptr
                             : value.field != nullptr ? value.field
                                                      : record->fields[i - record->bases.size()];
        initialize(field != nullptr ? trace_.pointsTo_.memberOf(target, field) : target,
                   value.operand(i)->type, *value.operand(i));
      }
    } else {
      store(target, evaluate(value));
    }
    if (!type->isReference() && needsDestruction(type)) destroy(value, target);
  }

  /// Destructors run at some later time, so they see any of the values that follow.
  void destroy(const Expr& maker, Object& object) {
    const auto& callees = frame_.context->callees;
    for (auto callee = callees.lower_bound({&maker, nullptr});
         callee != callees.end() && callee->first.first == &maker; ++callee) {
      const Function& function = *callee->first.second;
      if (function.kind != FunctionKind::Destructor) continue;
      const Point* now = point_;
      Point* later = after(now, {.kind = Point::Kind::Join});
      later->last = SIZE_MAX;
      point_ = later;
      ++destructors_;
      call(maker, function, addressOf(object, maker.type));
      --destructors_;
      point_ = now;
    }
  }

  /// Has a parallel loop, or uses what the kernel writes of the host's.
  bool matters(const Context& context) {
    const auto [entry, isNew] = matters_.try_emplace(&context, false);
    if (!isNew) return entry->second;
    bool found = hasParallelLoop(*context.function);
    forEachTouch(context, [&](const Touch&, const Object& object) {
      const bool isOuter =
          object.isHosts() ? !object.argument->source->isRandomStream : trace_.isShared(object);
      found = found || (isOuter && trace_.isWritten(object));
    });
    for (const auto& [call, callee] : context.callees) found = found || matters(*callee);
    return entry->second = found;
  }

  /// Notes what a call may do, without knowing where or in which order.
  void skip(const Context& context, ParallelLoop* loop) {
    if (!skipped_.emplace(&context, loop).second) return;
    if (loop == nullptr && hasParallelLoop(*context.function))
      loop = &trace_.loops_.emplace_back(ParallelLoop{&context, nullptr, point_});
    if (loop != nullptr) loop->hasCriticalSection |= anyStmt(context.function->body, isCritical);
    forEachTouch(context, [&](const Touch& touch, Object& object) {
      record(context.isInLoop ? loop : nullptr, {touch, &context, &object, point_});
      if (touch.writes()) trace_.writtenUnseen_[&object.root()].insert(&object);
    });
    // Constructors and calls set these without an assignment.
    const auto self = context.objects.find(context.function->self);
    for (Object* object : self != context.objects.end() ? self->second->targets : Refs())
      trace_.writtenUnseen_[&object->root()].insert(object);
    for (const auto& [key, object] : context.objects) trace_.writtenUnseen_[object].insert(object);
    for (const auto& [call, callee] : context.callees) skip(*callee, loop);
  }

  template <class Begin>
  void enter(const Context& context, const Begin& begin) {
    Point* entry = after(point_, {.kind = Point::Kind::Join, .predecessors = {point_}});
    point_ = entry;
    Frame outer = std::exchange(frame_, {&context, entry, hasFreeJumps(*context.function)});
    active_.insert(&context);
    begin();
    walk(context.function->body);
    active_.erase(&context);
    frame_.returns.push_back(point_);
    const Point* end = join(frame_.returns);
    point_ = end != nullptr ? end : entry;
    for (Point* open : frame_.openJoins) open->last = trace_.points_.size() - 1;
    frame_ = std::move(outer);
  }

  bool isFixed(const Function& function, const Variable& parameter) {
    const auto [entry, isNew] = isFixed_.try_emplace(&parameter, parameter.type->isReference());
    if (isNew && parameter.type->isScalar() && function.initializer == nullptr)
      entry->second |= isOnlyRead(function.body, &parameter);
    return entry->second;
  }

  const Value* call(const Expr& expr, const Function& callee, const Value* self) {
    const auto found = frame_.context->callees.find({&expr, &callee});
    if (found == frame_.context->callees.end()) return add({.type = expr.type});  // it builds no object
    const Context& inner = *found->second;
    std::vector<const Value*> arguments;
    std::map<const Variable*, const Value*> fixed;
    for (std::size_t i = 0; i < callee.parameters.size(); ++i) {
      const Variable* parameter = callee.parameters[i];
      initialize(*inner.objects.at(parameter), parameter->type, *expr.operand(i));
      if (point_->object == inner.objects.at(parameter) && isFixed(callee, *parameter))
        fixed[parameter] = point_->value;
      arguments.push_back(trace_.readOf(*inner.objects.at(parameter), parameter->type, point_));
    }
    if (callee.role == Role::Iteration && loop_ != nullptr) {
      loop_->isReduction = true;
      return (loop_->indices = {
                  add({.kind = Kind::Iteration, .type = expr.type, .operands = {arguments[1]}})})[0];
    }
    const bool isEntered = !active_.contains(&inner) && (sizes_.ofCall(callee) <= kLargestHelper ||
                                                         (matters(inner) && entered_.insert(&inner).second));
    if (!isEntered) {
      skip(inner, loop_);
      return add({.type = callee.result, .operands = std::move(arguments)});
    }
    // A later argument may have made a call that shares the context.
    for (std::size_t i = 0; i + 1 < arguments.size(); ++i)
      store(*inner.objects.at(callee.parameters[i]), arguments[i]);
    if (callee.self != nullptr) store(*inner.objects.at(callee.self), self);
    enter(inner, [&] {
      frame_.fixed = std::move(fixed);
      if (callee.initializer == nullptr) return;
      const Refs& objects = own(callee.self).targets;
      for (Object* object : objects) {
        initialize(*object, callee.result, *callee.initializer, self);
        if (objects.size() > 1) trace_.writtenUnseen_[&object->root()].insert(object);
      }
    });
    // The one way out has just stored the result, whatever a recursive call does with the same object.
    const auto result = inner.objects.find(inner.function);
    const bool isAtHand = result != inner.objects.end() && point_->object == result->second &&
                          (callee.result->isScalar() || callee.result->isReference());
    return isAtHand ? point_->value : resultOf(inner);
  }

  void walk(const Block& block) {
    for (const Stmt* stmt : block) {
      if (frame_.hasFreeJumps && isJumpTarget(*stmt) && point_ == nullptr)
        point_ = anywhereAfter(frame_.entry);
      if (stmt->is(StmtKind::Case) && !frame_.hasFreeJumps) point_ = join({frame_.switchEntry, point_});
      if (loop_ != nullptr) loop_->hasCriticalSection |= isCritical(stmt);
      if ((point_ != nullptr || stmt->is(StmtKind::Label)) && !update(*stmt)) walk(*stmt);
    }
  }

  bool update(const Stmt& stmt) {
    const Expr* change = loop_ != nullptr ? assignmentIn(stmt) : nullptr;
    if (change == nullptr) return false;
    const Refs& objects = frame_.context->objectsOf(*change->operand());
    if (objects.empty() ||
        !std::ranges::all_of(objects, [&](const Object* object) { return trace_.isShared(*object); }))
      return false;
    const std::optional<Update> found = matchUpdate(stmt, *frame_.context->function, summaries_);
    if (!found) return false;
    const Point* before = point_;
    const Value* condition = found->condition != nullptr ? test(*found->condition) : nullptr;
    if (condition != nullptr) point_ = assume(before = point_, condition, true);
    if (found->oldValue != nullptr) zeros_.insert(found->oldValue);
    const Value* operand = found->operand != nullptr ? evaluate(*found->operand) : number(change->type, 1);
    if (found->operand != nullptr && found->operand->isPlace) {
      note({.touch = {Touch::Kind::Read, found->operand, found->operand}, .address = operand});
      operand = read(*found->operand, operand, found->operand->type);
    }
    note({.touch = {Touch::Kind::Change, change, found->place},
          .address = evaluate(*found->place),
          .stored = operand,
          .statement = &stmt,
          .update = found});
    zeros_.erase(found->oldValue);
    if (condition != nullptr) point_ = join({point_, assume(before, condition, false)});
    return true;
  }

  const Value* test(const Expr& expr) { return trace_.tests_.emplace_back(evaluate(expr)); }

  void walk(const Stmt& stmt) {
    switch (stmt.kind) {
      case StmtKind::Expression:
        evaluate(*stmt.expr);
        if (stmt.expr->is(ExprKind::Fail)) point_ = nullptr;
        return;
      case StmtKind::Declare: return initialize(own(stmt.variable), stmt.variable->type, *stmt.expr);
      case StmtKind::If: {
        const Value* condition = test(*stmt.expr);
        const Point* before = point_;
        point_ = assume(before, condition, true);
        walk(stmt.body);
        const Point* first = std::exchange(point_, assume(before, condition, false));
        walk(stmt.orElse);
        point_ = join({first, point_});
        return;
      }
      case StmtKind::Loop:
      case StmtKind::DoWhile: return serialLoop(stmt);
      case StmtKind::ParallelFor: return parallelLoop(stmt);
      case StmtKind::Switch: return choice(stmt);
      case StmtKind::Case:
      case StmtKind::Label:
        if (frame_.hasFreeJumps) point_ = anywhereAfter(frame_.entry);
        return;
      case StmtKind::Return:
        if (stmt.expr != nullptr)
          initialize(own(frame_.context->function), frame_.context->function->result, *stmt.expr);
        return frame_.returns.push_back(std::exchange(point_, nullptr));
      case StmtKind::Break: return frame_.breaks.push_back(std::exchange(point_, nullptr));
      case StmtKind::Continue: return frame_.continues.push_back(std::exchange(point_, nullptr));
      case StmtKind::Goto: point_ = nullptr; return;
      default: return walk(stmt.body);
    }
  }

  void choice(const Stmt& stmt) {
    const Value* selector = test(*stmt.expr);
    const Point* entry = std::exchange(point_, nullptr);
    // Each case runs for some values only.
    const Point* outerEntry =
        std::exchange(frame_.switchEntry, assume(entry, add({.type = selector->type, .point = entry}), true));
    std::vector<const Point*> outerBreaks = std::exchange(frame_.breaks, {});
    walk(stmt.body);
    frame_.breaks.push_back(point_);
    if (std::ranges::none_of(stmt.body, isDefaultCase)) frame_.breaks.push_back(entry);
    point_ = join(std::exchange(frame_.breaks, std::move(outerBreaks)));
    frame_.switchEntry = outerEntry;
  }

  void serialLoop(const Stmt& stmt) {
    Point* head = after(point_, {.kind = Point::Kind::LoopHead, .predecessors = {point_}});
    point_ = frame_.hasFreeJumps ? anywhereAfter(frame_.entry) : head;
    std::vector<const Point*> outerBreaks = std::exchange(frame_.breaks, {});
    std::vector<const Point*> outerContinues = std::exchange(frame_.continues, {});
    const auto goOnIfTrue = [&] {
      if (stmt.expr == nullptr || point_ == nullptr) return;
      const Value* condition = test(*stmt.expr);
      frame_.breaks.push_back(assume(point_, condition, false));
      Point* goingOn = assume(point_, condition, true, true);
      goingOn->isOnlyExit = !frame_.hasFreeJumps && ownJumps(stmt.body, StmtKind::Break).empty() &&
                            !contains(stmt.body, StmtKind::Return);
      point_ = goingOn;
    };
    if (stmt.is(StmtKind::Loop)) goOnIfTrue();
    walk(stmt.body);
    frame_.continues.push_back(point_);
    point_ = join(std::exchange(frame_.continues, std::move(outerContinues)));
    if (stmt.step != nullptr && point_ != nullptr) evaluate(*stmt.step);
    if (stmt.is(StmtKind::DoWhile)) goOnIfTrue();
    if (point_ != nullptr) head->predecessors.push_back(point_);
    head->last = trace_.points_.size() - 1;
    point_ = join(std::exchange(frame_.breaks, std::move(outerBreaks)));
    if (point_ == nullptr) return;
    // The way out may be older than the body, but what follows must come after that.
    Point* end = after(point_, {.kind = Point::Kind::Join, .predecessors = {point_}});
    end->last = 0;
    point_ = end;
  }

  void parallelLoop(const Stmt& stmt) {
    const Stmt* innermost = columnsOf(stmt) != nullptr ? columnsOf(stmt) : &stmt;
    std::vector<std::pair<const Variable*, const Value*>> counts = {{stmt.variable, test(*stmt.expr)}};
    if (innermost != &stmt) counts.emplace_back(innermost->variable, test(*innermost->expr));
    loop_ = &trace_.loops_.emplace_back(ParallelLoop{frame_.context, &stmt});
    Point* head = after(point_, {.kind = Point::Kind::Iteration});
    loop_->head = point_ = head;
    for (const auto& [index, count] : counts)
      store(own(index), loop_->indices.emplace_back(
                            add({.kind = Kind::Iteration, .type = index->type, .operands = {count}})));
    walk(innermost->body);
    head->last = trace_.points_.size() - 1;
    loop_ = nullptr;
    point_ = after(head, {.kind = Point::Kind::Join});
  }

  const Value* operation(const Expr& expr, Operator op, const Type* type,
                         std::vector<const Value*> operands) {
    const bool moves = type->is(TypeKind::Pointer) && (op == Operator::Add || op == Operator::Subtract);
    if (!moves)
      return add(
          {.kind = Kind::Operation, .type = type, .operands = std::move(operands), .op = op, .expr = &expr});
    if (expr.is(ExprKind::Binary) && !expr.operand()->type->is(TypeKind::Pointer))
      std::ranges::reverse(operands);
    return add({.kind = Kind::Step,
                .type = type,
                .operands = std::move(operands),
                .number = op == Operator::Add ? 1 : -1,
                .whole = type->element});
  }

  const Value* assignment(const Expr& expr) {
    using enum Operator;
    const Value* value = expr.is(ExprKind::Assign) ? evaluate(*expr.operand(1)) : number(expr.type, 1);
    const Value* address = evaluate(*expr.operand());
    const Value* old = expr.op != None ? read(*expr.operand(), address, expr.type) : nullptr;
    const Operator op = expr.is(ExprKind::Assign)                             ? expr.op
                        : expr.op == PreIncrement || expr.op == PostIncrement ? Add
                                                                              : Subtract;
    if (old != nullptr) value = operation(expr, op, expr.type, {old, value});
    note({.touch = touchesOf(expr)[0], .address = address, .stored = value});
    return expr.isPlace ? address : old != nullptr ? old : value;
  }

  const Value* branches(const Expr& expr) {
    const Value* condition = test(*expr.operand());
    const Point* before = point_;
    std::vector<const Point*> ends;
    std::vector<const Value*> values;
    for (const bool holds : {true, false}) {
      point_ = assume(before, condition, holds);
      const Expr* taken = expr.is(ExprKind::Conditional)        ? expr.operand(holds ? 1 : 2)
                          : holds == (expr.op == Operator::And) ? expr.operand(1)
                                                                : nullptr;
      if (taken != nullptr && taken->is(ExprKind::Fail)) continue;
      if (taken != nullptr) values.push_back(evaluate(*taken));
      ends.push_back(point_);
    }
    if (!ends.empty()) point_ = join(ends);
    if (values.empty()) return add({.type = expr.type});
    if (expr.is(ExprKind::Logical)) return operation(expr, expr.op, expr.type, {condition, values[0]});
    return values.size() == 1
               ? values[0]
               : add({.kind = Kind::Merge, .type = expr.type, .operands = values, .isPlace = expr.isPlace});
  }

  const Value* intrinsic(const Expr& expr, std::vector<const Value*> operands) {
    const Intrinsic& called = *expr.function->intrinsic;
    const std::vector<Touch> touches = touchesOf(expr);
    if (called.isPure() && called.kind == Intrinsic::Kind::Function && touches.empty())
      return operation(expr, Operator::None, expr.type, std::move(operands));
    const Value* bytes = called.effect == Effect::Bytes ? operands.back() : nullptr;
    const auto addressIn = [&](const Touch& touch) {
      return operands[std::ranges::find(expr.operands, touch.place) - expr.operands.begin()];
    };
    for (const Touch& touch : touches) {
      if ((bytes == nullptr || !touch.writes()) && called.effect != Effect::Releases)
        operands.push_back(read(*touch.place, addressIn(touch), expr.type));
    }
    const Value* result = add({.type = expr.type, .operands = operands});
    if (called.effect == Effect::Prints || called.effect == Effect::Unknown)
      trace_.results_.push_back(result);
    for (const Touch& touch : touches)
      note({.touch = touch, .address = addressIn(touch), .bytes = bytes, .stored = result});
    return result;
  }

  const Value* cast(const Expr& expr, const Value* operand) {
    if (expr.cast == CastKind::ToBase || expr.cast == CastKind::ToDerived) {
      const bool goesUp = expr.cast == CastKind::ToBase;
      return add({.kind = Kind::Part,
                  .type = targetTypeOf(goesUp ? expr : *expr.operand()),
                  .operands = {operand},
                  .number = goesUp ? 0 : -1,
                  .whole = targetTypeOf(goesUp ? *expr.operand() : expr)});
    }
    const bool keepsAddress =
        expr.cast != CastKind::Bits && (expr.isPlace || expr.type->is(TypeKind::Pointer));
    return keepsAddress ? operand : operation(expr, Operator::None, expr.type, {operand});
  }

  /// The address of a place, or else the value.
  const Value* evaluate(const Expr& expr) {
    if (zeros_.contains(&expr)) return number(expr.type, 0);
    if (expr.is(ExprKind::Literal) || expr.is(ExprKind::Unary) ||
        (expr.is(ExprKind::Load) && expr.operand()->variable != nullptr)) {
      if (const std::optional<Int> value = constantValue(&expr)) return number(expr.type, *value);
    }
    switch (expr.kind) {
      case ExprKind::Zero: return number(expr.type, 0);
      case ExprKind::Variable:
        if (expr.variable->type->isReference()) {
          const Value* fixed = fixedValueOf(expr.variable);
          return fixed != nullptr ? fixed : trace_.readOf(own(expr.variable), expr.variable->type, point_);
        }
        return addressOf(**frame_.context->objectsOf(expr).begin(), expr.type);
      case ExprKind::Temporary:
      case ExprKind::Aggregate:
      case ExprKind::Construct:
        initialize(own(&expr), expr.type, expr.isPlace ? *expr.operand() : expr);
        return expr.isPlace ? addressOf(own(&expr), expr.type) : trace_.readOf(own(&expr), expr.type, point_);
      case ExprKind::Assign:
      case ExprKind::Increment: return assignment(expr);
      case ExprKind::Logical:
      case ExprKind::Conditional: return branches(expr);
      case ExprKind::Call: return call(expr, *expr.function, nullptr);
      case ExprKind::ConstructAt:
      case ExprKind::Destroy: return lifetime(expr);
      default: break;
    }
    std::vector<const Value*> operands;
    operands.reserve(expr.operands.size());
    for (const Expr* operand : expr.operands) operands.push_back(evaluate(*operand));
    switch (expr.kind) {
      case ExprKind::Deref:
      case ExprKind::AddressOf:
      case ExprKind::Comma: return operands.back();
      case ExprKind::Member:
        return add({.kind = Kind::Part,
                    .type = expr.type,
                    .operands = operands,
                    .field = expr.field,
                    .whole = expr.operand()->type});
      case ExprKind::Index:
        return add(
            {.kind = Kind::Step, .type = expr.type, .operands = operands, .number = 1, .whole = expr.type});
      case ExprKind::Load:
        if (const Variable* variable = expr.operand()->variable;
            fixedValueOf(variable) != nullptr && !variable->type->isReference())
          return fixedValueOf(variable);
        note({.touch = touchesOf(expr)[0], .address = operands[0]});
        return read(*expr.operand(), operands[0], expr.type);
      case ExprKind::Cast: return cast(expr, operands[0]);
      case ExprKind::Intrinsic: return intrinsic(expr, std::move(operands));
      case ExprKind::Literal:
      case ExprKind::Unary:
      case ExprKind::Binary: return operation(expr, expr.op, expr.type, std::move(operands));
      default: return add({.type = expr.type, .operands = operands});
    }
  }

  const Value* lifetime(const Expr& expr) {
    const Value* address = evaluate(*expr.operand());
    for (Object* object : frame_.context->objectsOf(*expr.operand())) {
      if (expr.is(ExprKind::Destroy)) {
        destroy(expr, *object);
      } else {
        initialize(*object, expr.operand(1)->type, *expr.operand(1), address);
      }
    }
    if (expr.is(ExprKind::ConstructAt))
      note({.touch = touchesOf(expr)[0], .address = address, .stored = add({.type = expr.operand(1)->type})});
    return address;
  }

  Trace& trace_;
  InlinedSizes sizes_;
  Summaries summaries_;
  Frame frame_;
  const Point* point_ = nullptr;
  ParallelLoop* loop_ = nullptr;
  int destructors_ = 0;          // that are under way
  std::set<const Expr*> zeros_;  // the `oldValue` of each update that is under way
  std::set<const Context*> active_;
  std::set<const Context*> entered_;  // of the large ones
  std::set<std::pair<const Context*, const ParallelLoop*>> skipped_;
  std::map<const Context*, bool> matters_;
  std::map<const Variable*, bool> isFixed_;
};

Trace::Trace(const Kernel& kernel, PointsTo& pointsTo, const std::set<const Field*>& perThread,
             Refs sharedLocals)
    : pointsTo_(pointsTo), perThread_(perThread), sharedLocals_(std::move(sharedLocals)) {
  Walker(*this, kernel).run(kernel);
}

}  // namespace inlay
