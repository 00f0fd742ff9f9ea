#include "lower/constructors.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/effects.hpp"
#include "ir/clone.hpp"
#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "ir/parts.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

bool isEmptyValue(const Expr* value) {
  const bool isComposite =
      value->is(ExprKind::Aggregate) && std::ranges::all_of(value->operands, isEmptyValue);
  return value->is(ExprKind::Uninitialized) || value->is(ExprKind::Zero) || isComposite;
}

/// Braces set only the first member of a union before C++20, which NVRTC does not assume.
bool setsLaterMember(const Expr* value) {
  return value->is(ExprKind::Aggregate) && value->field != nullptr &&
         value->field != value->type->record->fields.front();
}

bool isMemberwise(const Function& copyConstructor) {
  const Expr& whole = *copyConstructor.initializer;
  if (hasStatements(copyConstructor.body) || !whole.is(ExprKind::Aggregate) || whole.field != nullptr)
    return false;
  const Record& record = *whole.type->record;
  for (std::size_t i = 0; i < whole.operands.size(); ++i) {
    const Expr* part = whole.operand(i);
    if (!hasState(part->type) && !part->is(ExprKind::Construct)) continue;
    if (!part->is(ExprKind::Load) && (!part->is(ExprKind::Construct) || !part->function->copiesObject))
      return false;
    const Expr* original = part->operand();
    if (i >= record.bases.size() && original->field != record.fields[i - record.bases.size()]) return false;
    while (original->is(ExprKind::Member) || original->isCast(CastKind::ToBase))
      original = original->operand();
    if (original->variable != copyConstructor.parameters[0]) return false;
  }
  return true;
}

class Lowering {
 public:
  Lowering(Program& program, const Kernels& kernels, Diagnostics& diagnostics)
      : program_(program), graph_(kernels), diagnostics_(diagnostics) {}

  void run() {
    const auto noteBraces = [&](const Expr* expr) {
      if (expr->is(ExprKind::Aggregate)) aggregates_.insert(expr->type->record);
    };
    for (const Variable* constant : graph_.constants()) forEachExpr(constant->value, noteBraces);
    for (Function* function : graph_.functions()) {
      forEachExpr(*function, [&](const Expr* expr) {
        if (expr != function->initializer) noteBraces(expr);
      });
    }
    for (Function* function : graph_.functions()) {
      if (function->kind == FunctionKind::Constructor)
        constructors_[function->result->record].push_back(function);
    }
    for (Function* function : graph_.functions()) {
      if (function->kind == FunctionKind::Constructor) classify(*function);
    }
    for (Variable* constant : graph_.constants()) prepareUnions(*constant);
    for (Function* function : graph_.functions()) lower(*function);
    graph_.forEachExpr([&](Expr*& expr) {
      if (expr->is(ExprKind::Construct) && expr->function->kind != FunctionKind::Constructor)
        expr->kind = ExprKind::Call;
    });
  }

 private:
  void prepareUnions(Variable& constant) {
    forEachExpr(constant.value, [&](Expr*& expr) {
      if (!setsLaterMember(expr)) return;
      if (isEmptyValue(expr)) {
        expr = program_.node(ExprKind::Zero, expr->type, {});
        return;
      }
      expr->type->record->setsLaterMembers = true;
      if (!expr->field->type->is(TypeKind::Array) &&
          !expr->type->record->fields[0]->type->is(TypeKind::Array))
        return;
      diagnostics_.error(constant.location,
                         "the constant " + quote(constant.name) +
                             " sets a later member of a union that holds an array, which is not supported",
                         "make it a local, or put that member first");
    });
  }

  /// Whether nothing can tell when the bytes of such an object move: its code neither does more than copy the
  /// members nor learns its address.
  bool isRelocatable(Record& record) {
    if (needsDestruction(program_.typeOf(&record))) return false;
    if (record.hasTrivialCopy) return true;
    const auto [known, isNew] = relocatable_.try_emplace(&record);
    if (!isNew) return known->second;
    const auto isHarmless = [&](Function* constructor) {
      return !Usage(*constructor, nullptr).of(constructor->self).escapes &&
             (!constructor->copiesObject || isMemberwise(*constructor));
    };
    const auto partIs = [&](Record* part) { return part == nullptr || isRelocatable(*part); };
    return known->second = std::ranges::all_of(constructors_[&record], isHarmless) &&
                           std::ranges::all_of(record.bases, partIs, &Base::record) &&
                           std::ranges::all_of(record.fields, [&](const Field* field) {
                             return partIs(field->type->withoutArrays()->record);
                           });
  }

  void classify(Function& constructor) {
    Record& record = *constructor.result->record;
    const bool isTrivial = isRelocatable(record);
    if (!isTrivial && !aggregates_.contains(&record)) {
      record.constructors.push_back(&constructor);
      return;
    }
    lowered_.insert(&constructor);
    const bool usesSelf = hasStatements(constructor.body) ||
                          mentions(constructor.initializer, constructor.self) ||
                          needsPlace(constructor.initializer);
    if (!isTrivial && usesSelf) {
      diagnostics_.error(
          graph_.explain({constructor.location,
                          quote(record.displayName) +
                              " is both made from braces or as a constant and built by this constructor, "
                              "which is not supported for a class with a copy constructor or destructor"},
                         &constructor));
    }
    if (!isTrivial) constructor.isNative = true;
    if (isTrivial &&
        (needsPlace(constructor.initializer) || Usage(constructor, nullptr).of(constructor.self).escapes))
      inPlace_.insert(&constructor);
  }

  /// The value must be built at its final address, since its constructor passes `this` on.
  bool needsPlace(const Expr* value) const {
    if (value->is(ExprKind::Construct)) return inPlace_.contains(value->function);
    const bool hasParts = value->is(ExprKind::Aggregate) || value->is(ExprKind::Conditional);
    return hasParts &&
           std::ranges::any_of(value->operands, [&](const Expr* part) { return needsPlace(part); });
  }

  Expr* buildAt(Expr* place, const Expr& construct) {
    Expr* call = program_.add(construct);
    call->kind = ExprKind::Call;
    call->isPlace = true;
    call->operands.insert(call->operands.begin(), place);
    return call;
  }

  /// For where there can be no statements: the object is built in place, and then copied onto itself.
  Expr* placedAt(const Expr* place, Expr* value) {
    if (!needsPlace(value)) return value;
    if (value->is(ExprKind::Construct)) return program_.load(buildAt(clone(program_, place), *value));
    for (std::size_t i = 0; i < value->operands.size(); ++i) {
      value->operands[i] = placedAt(
          value->is(ExprKind::Conditional) ? place : partOf(program_, place, *value, i), value->operands[i]);
    }
    return value;
  }

  void zeroElements(const Expr* array, std::size_t first, Block& out) {
    if (first >= array->type->count) return;
    Variable* i = program_.incidental("i", program_.intType());
    i->inLoopHeader = true;
    Stmt* loop = program_.statement(
        StmtKind::Loop,
        program_.binary(Operator::Less, program_.value(i), program_.literal(i->type, array->type->count)));
    loop->step = program_.increment(program_.place(i));
    assignTo(program_.index(clone(program_, array), program_.value(i)),
             program_.node(ExprKind::Zero, program_.unqualified(array->type->element), {}), loop->body);
    append(out, {program_.declare(i, program_.literal(i->type, first)), loop});
  }

  void assignTo(Expr* place, Expr* value, Block& out) {
    const bool isArray = value->type->is(TypeKind::Array);
    if (value->is(ExprKind::Uninitialized) || value->type->is(TypeKind::Opaque)) return;
    if (value->is(ExprKind::Construct) && needsPlace(value))
      return out.push_back(program_.evaluate(buildAt(place, *value)));
    if (value->is(ExprKind::Conditional) && needsPlace(value)) {
      Stmt* branch = out.emplace_back(program_.branch(value->operand(0), {}));
      assignTo(clone(program_, place), value->operand(1), branch->body);
      return assignTo(place, value->operand(2), branch->orElse);
    }
    if (isArray && value->is(ExprKind::String)) {
      for (const char c : value->text) value->operands.push_back(program_.literal(value->type->element, c));
    } else if (!isArray && !value->is(ExprKind::Aggregate)) {
      return out.push_back(program_.evaluate(program_.assign(place, value)));
    }
    for (std::size_t i = 0; i < value->operands.size(); ++i) {
      Expr* part = partOf(program_, place, *value, i);
      if (part->field == nullptr || !part->field->name.empty()) assignTo(part, value->operand(i), out);
    }
    if (isArray) zeroElements(place, value->operands.size(), out);
  }

  /// A call that makes the union by assigning to the member.
  Expr* unionFrom(Expr* value) {
    if (isEmptyValue(value)) return program_.node(ExprKind::Zero, value->type, {});
    Function* maker = program_.nativeFunction("make" + value->type->record->name, value->type);
    std::vector<Expr*> arguments;
    const std::function<void(Expr*&)> pass = [&](Expr*& part) {
      if (part->type->is(TypeKind::Array)) {
        std::ranges::for_each(part->operands, pass);
      } else if (!part->is(ExprKind::Uninitialized)) {
        arguments.push_back(std::exchange(
            part, program_.value(maker->parameters.emplace_back(program_.parameter("value", part->type)))));
      }
    };
    pass(value->operands[0]);
    Variable* made = program_.incidental("made", value->type);
    maker->body = {program_.declare(made, program_.node(ExprKind::Zero, value->type, {}))};
    assignTo(program_.place(made), value, maker->body);
    maker->body.push_back(program_.statement(StmtKind::Return, program_.value(made)));
    return program_.call(maker, std::move(arguments), value->location);
  }

  /// Placement new of a simple value. In braces, a later member may read an earlier one from its new place.
  /// `declarations` is null in a constructor's initialisers, which have no room for any.
  Expr* assignedAt(Expr* construct, Function& function, Block* declarations) {
    Expr* pointer = construct->operand(0);
    Expr* value = construct->operand(1);
    const auto mayRead = [](const Expr* expr) {
      const Variable* named = expr->is(ExprKind::Load) ? expr->operand()->variable : nullptr;
      return expr->function != nullptr ||
             (expr->is(ExprKind::Load) && (named == nullptr || named->type->isReference()));
    };
    if (!construct->location.inUserCode() || !value->is(ExprKind::Aggregate) || value->operands.size() < 2 ||
        !anyExpr(value, mayRead))
      return program_.addressOf(program_.assign(program_.deref(pointer), value));
    Variable* place = program_.incidental("place", program_.unqualified(pointer->type));
    Block members;
    assignTo(program_.deref(program_.value(place)), clone(program_, value), members);
    Expr* all = asExpression(members, place);
    if (declarations != nullptr) {
      declarations->push_back(program_.declare(place));
      return program_.comma(program_.assign(program_.place(place), pointer), all);
    }
    Usage usage(function, nullptr);
    const Effects finding = usage.effects(pointer);
    if (!finding.isPure() || finding.conflictsWith(usage.effects(all))) {
      diagnostics_.error(graph_.explain(
          {construct->location,
           "in a member initialiser, placement new from braces needs an address that nothing in them can "
           "change",
           {{{}, "pass the address to the constructor as a parameter, or move this into its body"}}},
          &function));
    }
    forEachExpr(all, [&](Expr*& expr) {
      if (expr->is(ExprKind::Load) && expr->operand()->variable == place) expr = clone(program_, pointer);
    });
    return all;
  }

  /// What assignTo has made for `*place`, and then that pointer.
  Expr* asExpression(const Block& members, Variable* place) {
    Expr* all = nullptr;
    const auto add = [&](Expr* next) { all = all != nullptr ? program_.comma(all, next) : next; };
    for (auto member = members.begin(); member != members.end(); ++member) {
      const Stmt& stmt = **member;
      if (stmt.is(StmtKind::Expression)) {
        add(stmt.expr);
      } else if (stmt.is(StmtKind::If)) {
        add(program_.conditional(stmt.expr, asExpression(stmt.body, place),
                                 asExpression(stmt.orElse, place)));
      } else {
        Function* zero = program_.nativeFunction("zeroRest", program_.voidType());
        zero->parameters = {program_.parameter("place", place->type)};
        zero->body = {member[0], member[1]};  // the counter and the loop
        ++member;
        forEachExpr(zero->body, [&](Expr* expr) {
          if (expr->variable == place) expr->variable = zero->parameters[0];
        });
        add(program_.call(zero, {program_.value(place)}));
      }
    }
    add(program_.value(place));
    return all;
  }

  void lowerDeclarations(Block& block) {
    Block lowered;
    for (Stmt* stmt : block) {
      lowered.push_back(stmt);
      if (!stmt->is(StmtKind::Declare) || stmt->variable->type->isReference()) continue;
      Variable* variable = stmt->variable;
      const bool usesItself =
          stmt->expr->is(ExprKind::Aggregate) && isSimple(variable->type) && mentions(stmt->expr, variable);
      if (!usesItself && !needsPlace(stmt->expr)) continue;
      variable->type = program_.unqualified(variable->type);
      if (isSimple(variable->type)) {
        assignTo(program_.place(variable), std::exchange(stmt->expr, program_.declare(variable)->expr),
                 lowered);
      } else {
        stmt->expr = placedAt(program_.place(variable), stmt->expr);
      }
    }
    block = std::move(lowered);
  }

  // Before its operands, which must still be in their first form.
  void lowerExpr(Expr*& expr, Function& function, Block* declarations) {
    const auto blankFor = [&](const Expr* value) {
      return program_.temporary(program_.node(ExprKind::Uninitialized, value->type, {}));
    };
    if (expr->is(ExprKind::Temporary) && expr->operand()->is(ExprKind::Construct) &&
        needsPlace(expr->operand())) {
      expr = buildAt(blankFor(expr->operand()), *expr->operand());
    } else if (expr->is(ExprKind::ConstructAt) && expr->operand(1)->is(ExprKind::Construct) &&
               needsPlace(expr->operand(1))) {
      expr = program_.addressOf(buildAt(program_.deref(expr->operand(0)), *expr->operand(1)));
    } else if (expr->is(ExprKind::ConstructAt) && isSimple(expr->operand(1)->type) &&
               !expr->operand(1)->is(ExprKind::Uninitialized)) {
      expr = assignedAt(expr, function, declarations);
    } else if (expr->is(ExprKind::Construct) && needsPlace(expr)) {
      expr = program_.load(
          buildAt(blankFor(expr), *expr));  // C++ lets such a value be copied as it is passed or returned
    }
    for (Expr*& operand : expr->operands) lowerExpr(operand, function, declarations);
    if (!setsLaterMember(expr) || expr == function.initializer) return;
    if (!isSimple(expr->operand()->type)) {
      diagnostics_.error(graph_.explain({expr->location,
                                         "a union's member with a copy constructor or destructor can only be "
                                         "set by a constructor of that union"},
                                        &function));
    }
    expr = unionFrom(expr);
  }

  void lowerConstructor(Function& constructor) {
    Variable* self = std::exchange(constructor.self, nullptr);
    Expr* value = std::exchange(constructor.initializer, nullptr);
    const bool isInPlace = inPlace_.contains(&constructor);
    constructor.kind = FunctionKind::Free;
    constructor.name = (isInPlace ? "init" : "make") + constructor.result->record->name;
    // Each member initialiser destroys its own temporaries, which one pair of braces would keep until its
    // end.
    const auto leavesArray = [](const Expr* part) {
      return part->is(ExprKind::Uninitialized) && part->type->is(TypeKind::Array);
    };
    const bool isPiecemeal = isSimple(value->type) && (isInPlace || mentions(value, self) ||
                                                       anyExpr(value, leavesArray) || hasCleanup(value));
    if (!isPiecemeal && !hasStatements(constructor.body)) {
      constructor.body.push_back(program_.statement(StmtKind::Return, value));
      return;
    }
    Block body;
    if (isInPlace) {
      constructor.parameters.insert(constructor.parameters.begin(), self);
      constructor.result = self->type;
    } else {
      *self = *program_.incidental("made", constructor.result);
      body.push_back(program_.declare(self, isPiecemeal ? nullptr : value));
    }
    if (isPiecemeal) assignTo(program_.place(self), value, body);
    append(body, constructor.body);
    if (fallsThrough(body)) body.push_back(program_.statement(StmtKind::Return));
    forEachStmt(body, [&](Stmt* stmt) {
      if (stmt->is(StmtKind::Return)) stmt->expr = isInPlace ? program_.place(self) : program_.value(self);
    });
    constructor.body = std::move(body);
  }

  /// An anonymous union has no constructor to set a later member that runs code, so the body starts by doing
  /// it.
  void buildUnionMemberInBody(Function& constructor) {
    Expr& whole = *constructor.initializer;
    for (std::size_t i = whole.is(ExprKind::Aggregate) ? whole.operands.size() : 0; i-- > 0;) {
      Expr*& part = whole.operands[i];
      if (setsLaterMember(part) && !isSimple(part->operand()->type) &&
          isSimple(part->type->record->fields[0]->type)) {
        Expr* address = program_.addressOf(
            partOf(program_, partOf(program_, program_.place(constructor.self), whole, i), *part, 0));
        constructor.body.insert(constructor.body.begin(),
                                program_.evaluate(program_.node(ExprKind::ConstructAt, address->type,
                                                                {address, part->operand()})));
        part = program_.node(ExprKind::Zero, part->type, {});
      } else if (!part->is(ExprKind::Literal) && !isEmptyValue(part)) {
        return;  // an earlier union would now be built after this member
      }
    }
  }

  void lower(Function& function) {
    if (lowered_.contains(&function)) lowerConstructor(function);
    if (function.initializer != nullptr) {
      buildUnionMemberInBody(function);
      function.initializer = placedAt(program_.place(function.self), function.initializer);
      lowerExpr(function.initializer, function, nullptr);
    }
    forEachBlock(function.body, [&](Block& block) { lowerDeclarations(block); });
    Block declarations;
    forEachRoot(function.body, [&](Expr*& root) { lowerExpr(root, function, &declarations); });
    function.body.insert(function.body.begin(), declarations.begin(), declarations.end());

    // Only the constructors that are left are still chosen by whether an argument is an rvalue.
    const auto plain = [&](const Type*& type) {
      if (type->isReference()) type = program_.referenceTo(type->element);
    };
    plain(function.result);
    forEachStmt(function.body, [&](const Stmt* stmt) {
      if (stmt->variable != nullptr) plain(stmt->variable->type);
    });
    if (function.kind == FunctionKind::Constructor) return;
    for (Variable* parameter : function.parameters) plain(parameter->type);
  }

  Program& program_;
  CallGraph graph_;
  Diagnostics& diagnostics_;
  std::map<const Record*, std::vector<Function*>> constructors_;
  std::map<const Record*, bool> relocatable_;
  std::set<const Record*> aggregates_;
  std::set<const Function*> lowered_;
  std::set<const Function*> inPlace_;
};

}  // namespace

void lowerConstructors(Program& program, const Kernels& kernels, Diagnostics& diagnostics) {
  Lowering(program, kernels, diagnostics).run();
}

}  // namespace inlay
