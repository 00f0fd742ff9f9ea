#include "resumable/lifetimes.hpp"

#include "inline/split_statements.hpp"
#include "inline/tidy.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "resumable/homes.hpp"
#include "resumable/objects.hpp"

namespace inlay {
namespace {

bool buildsResult(const Function& function) { return !isSimple(function.result); }

/// The local that GCC builds in the place of the result: the one that every return statement names.
const Variable* namedResult(const Function& function) {
  std::set<const Variable*> returned;
  forEachStmt(function.body, [&](const Stmt* stmt) {
    if (!stmt->is(StmtKind::Return) || stmt->expr == nullptr) return;
    const Expr& value = *stmt->expr;
    const bool copies = value.is(ExprKind::Load) ||
                        (value.is(ExprKind::Construct) && value.isImplicit && value.function->copiesObject);
    returned.insert(copies ? value.operand()->variable : nullptr);
  });
  const Variable* only = returned.size() == 1 ? *returned.begin() : nullptr;
  return only != nullptr && std::ranges::count(function.body, only, &Stmt::variable) != 0 &&
                 only->type->record == function.result->record
             ? only
             : nullptr;
}

/// Rewrites the statements of one function.
class Scopes {
 public:
  /// `result` is the parameter in which the function builds its result, if it does.
  Scopes(Program& program, ObjectBuilder& objects, Variable* result, const Variable* named)
      : program_(program), objects_(objects), result_(result), named_(named) {}

  Block rewrite(const Block& body) {
    noteLabels(body, 0);
    return rewrite(body, {});
  }

 private:
  /// How many objects stay alive at the target of each kind of jump.
  struct Depths {
    std::size_t onBreak = 0;
    std::size_t onContinue = 0;
  };

  static bool declaresObject(const Stmt& stmt) {
    return stmt.is(StmtKind::Declare) && !isSimple(stmt.variable->type);
  }

  void noteLabels(const Block& block, std::size_t depth) {
    for (const Stmt* stmt : block) {
      if (declaresObject(*stmt)) ++depth;
      if (stmt->is(StmtKind::Label)) labelDepths_[stmt->label] = depth;
      noteLabels(stmt->body, depth);
      noteLabels(stmt->orElse, depth);
    }
  }

  void destroyDownTo(std::size_t depth, Block& out, const Variable* spared = nullptr) {
    for (std::size_t i = alive_.size(); i-- > depth;) {
      if (alive_[i] != spared) out.push_back(program_.evaluate(objects_.destroy(program_.place(alive_[i]))));
    }
  }

  Block rewrite(const Block& block, Depths depths) {
    const std::size_t outer = alive_.size();
    Block out;
    for (Stmt* stmt : block) {
      if (stmt->is(StmtKind::Declare)) {
        declare(*stmt, out);
        continue;
      }
      Block own;
      stmt->is(StmtKind::Return) ? leave(*stmt, own) : rewrite(*stmt, depths, own);
      out.push_back(own.size() == 1 ? own[0] : program_.scope(std::move(own)));
    }
    if (fallsThrough(out)) destroyDownTo(outer, out);
    alive_.resize(outer);
    return out;
  }

  void rewrite(Stmt& stmt, Depths depths, Block& out) {
    if (stmt.is(StmtKind::Break)) destroyDownTo(depths.onBreak, out);
    if (stmt.is(StmtKind::Continue)) destroyDownTo(depths.onContinue, out);
    if (stmt.is(StmtKind::Goto)) destroyDownTo(labelDepths_.at(stmt.label), out);
    if (stmt.expr != nullptr)
      stmt.expr = stmt.is(StmtKind::Expression) ? objects_.discard(stmt.expr, out)
                                                : objects_.evaluate(stmt.expr, out);
    if (stmt.step != nullptr) stmt.step = objects_.discard(stmt.step, out);
    if (stmt.isLoop() || stmt.is(StmtKind::Switch)) depths.onBreak = alive_.size();
    if (stmt.isLoop()) depths.onContinue = alive_.size();
    stmt.body = rewrite(stmt.body, depths);
    stmt.orElse = rewrite(stmt.orElse, depths);
    out.push_back(&stmt);
  }

  void initialise(Variable* variable, Expr* value, Block& out) {
    Expr* building = objects_.initialise(program_.place(variable), value, out);
    out.push_back(program_.evaluate(building));
  }

  void declare(Stmt& stmt, Block& out) {
    Variable* variable = stmt.variable;
    if (declaresObject(stmt)) {
      const Type* type = program_.unqualified(variable->type);
      Expr* place = variable == named_ ? program_.place(result_)
                                       : objects_.storageFor(variable->name, type, variable->alignment, out);
      variable->type = program_.referenceTo(type);
      variable->alignment = 0;
      variable->inLoopHeader = false;
      out.push_back(program_.declare(variable, place));
      initialise(variable, stmt.expr, out);
      return alive_.push_back(variable);
    }
    if (!mentions(stmt.expr, variable) && !hasCleanup(stmt.expr) && canLiftTemporaries(stmt.expr))
      return out.push_back(&stmt);
    if (!variable->type->isReference()) {
      variable->type = program_.qualified(variable->type, false, variable->type->withoutArrays()->isVolatile);
      out.push_back(program_.declare(variable));
      return initialise(variable, stmt.expr, out);
    }
    Variable* address = program_.incidental("address", homeType(program_, variable->type));
    out.push_back(program_.declare(address));
    initialise(address, program_.addressOf(stmt.expr), out);
    out.push_back(program_.declare(variable, program_.deref(program_.value(address))));
  }

  void leave(Stmt& stmt, Block& out) {
    Expr* value = std::exchange(stmt.expr, nullptr);
    if (value != nullptr && result_ != nullptr) {
      if (named_ == nullptr) initialise(result_, value, out);
    } else if (value != nullptr && value->type->is(TypeKind::Void)) {
      Expr* effects = objects_.discard(value, out);
      out.push_back(program_.evaluate(effects));
    } else if (value != nullptr) {
      Variable* held =
          program_.incidental("value", value->isPlace ? program_.referenceTo(value->type) : value->type);
      if (!alive_.empty()) declare(*program_.declare(held, value), out);
      stmt.expr = alive_.empty()   ? objects_.evaluate(value, out)
                  : value->isPlace ? program_.place(held)
                                   : program_.value(held);
    }
    destroyDownTo(0, out, named_);
    out.push_back(&stmt);
  }

  Program& program_;
  ObjectBuilder& objects_;
  Variable* result_;
  const Variable* named_;
  std::vector<Variable*> alive_;
  std::map<const Label*, std::size_t> labelDepths_;
};

void passObjectsByReference(Program& program, const CallGraph& graph,
                            const std::set<const Function*>& functions) {
  std::set<const Variable*> changed;
  const auto change = [&](Function& function) {
    for (Variable* parameter : function.parameters) {
      if (isSimple(parameter->type) || function.intrinsic) continue;
      parameter->type = program.referenceTo(parameter->type);
      changed.insert(parameter);
      function.symbol.clear();
    }
  };
  for (Function* function : graph.functions()) {
    if (!functions.contains(function)) continue;
    change(*function);
    forEachExpr(*function, [&](const Expr* call) {
      if (call->function != nullptr) change(*call->function);
    });
  }
  graph.forEachExpr([&](Expr* call) {
    for (std::size_t i = 0;
         call->function != nullptr && !call->function->intrinsic && i < call->operands.size(); ++i) {
      if (changed.contains(call->function->parameters[i]))
        call->operands[i] = program.temporary(call->operand(i));
    }
  });
}

/// Returns the new first parameter.
Variable* takePlaceOfResult(Program& program, Function& function) {
  Variable* place = function.self;
  if (place != nullptr) {
    // The class must still be printed as one that has this constructor.
    std::ranges::replace(function.result->record->constructors, &function, program.add(function));
    function.name = "init" + function.result->record->name;
    function.kind = FunctionKind::Free;
    function.self = nullptr;
    function.copiesObject = false;
  } else {
    place = program.parameter("result", program.referenceTo(program.unqualified(function.result)));
    place->inlineDepth = 1;
  }
  place->storage = Storage::Parameter;
  function.parameters.insert(function.parameters.begin(), place);
  function.result = program.voidType();
  function.symbol.clear();
  return place;
}

}  // namespace

bool hasImplicitLifetimes(Function& function) {
  bool found = buildsResult(function) || !std::ranges::all_of(function.parameters, isSimple, &Variable::type);
  forEachStmt(function.body, [&](const Stmt* stmt) {
    found |= stmt->is(StmtKind::Declare) &&
             (!isSimple(stmt->variable->type) || mentions(stmt->expr, stmt->variable));
  });
  forEachRoot(function.body, [&](const Expr* root) {
    found |= hasCleanup(root) || !canLiftTemporaries(root) || (!root->isPlace && !isSimple(root->type));
  });
  return found;
}

void spellOutLifetimes(Program& program, const CallGraph& graph, std::set<const Function*> functions) {
  const Destructors destructors(program, graph);
  functions.insert(destructors.users().begin(), destructors.users().end());
  std::set<const Function*> builders;
  for (std::size_t known = 0; std::exchange(known, functions.size()) != functions.size();) {
    std::ranges::copy_if(functions, std::inserter(builders, builders.end()),
                         [](const Function* function) { return buildsResult(*function); });
    for (Function* caller : graph.functions()) {
      forEachExpr(*caller, [&](const Expr* call) {
        if (builders.contains(call->function)) functions.insert(caller);
      });
    }
  }
  if (functions.empty()) return;
  passObjectsByReference(program, graph, functions);
  std::map<const Function*, const Variable*> named;
  std::map<const Function*, Variable*> places;
  for (const Function* builder : builders) named[builder] = namedResult(*builder);
  for (Function* function : graph.functions()) {
    if (builders.contains(function)) places[function] = takePlaceOfResult(program, *function);
  }
  ObjectBuilder objects(program, builders, destructors);
  for (Function* function : graph.functions()) {
    if (!functions.contains(function)) continue;
    spellOutScopes(program, function->body);
    Block body;
    if (Expr* members = std::exchange(function->initializer, nullptr))
      objects.initialiseMembers(program.place(places[function]), members, body);
    append(body, Scopes(program, objects, places[function], named[function]).rewrite(function->body));
    function->body = std::move(body);
  }
  Summaries summaries;
  for (Function* function : graph.functions()) {
    if (!functions.contains(function)) continue;
    // Temporaries are destroyed from right to left, so they must be made from left to right.
    Usage usage(*function, &summaries);
    splitStatements(program, usage, *function, [](const Expr&) { return false; });
    tidy(program, summaries, *function);
  }
}

}  // namespace inlay
