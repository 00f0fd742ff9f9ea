#include "schedule/group_by_class.hpp"

#include "analysis/updates.hpp"
#include "check/helper_calls.hpp"
#include "inline/unread_variables.hpp"
#include "ir/clone.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "schedule/columns.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr std::size_t kMostGrowth = 4;  // times the loop's own size, beyond what any loop may get
constexpr std::size_t kSmallGrowth = 2000;

/// A parallel loop whose iterations each take their own element of a list of handles.
struct ListLoop {
  Kernel* kernel;
  Stmt* loop;
  const Expr* handle;
  const Expr* list;

  [[nodiscard]] Record& set() const { return *setIn(handle->type); }
};

bool isIndex(const Expr* offset, const Stmt& loop) {
  while (offset->isCast(CastKind::Convert) && offset->type->count >= 32) offset = offset->operand();
  if (!offset->is(ExprKind::Load) || offset->operand()->variable == nullptr) return false;
  const Variable* variable = offset->operand()->variable;
  const auto copy = std::ranges::find(loop.body, variable, &Stmt::variable);
  return variable == loop.variable ||
         (copy != loop.body.end() && isOnlyRead(loop.body, variable) && isIndex((*copy)->expr, loop));
}

/// The pointer that it is the iteration's element of, if it is one.
const Expr* listOf(const Expr& place, const Stmt& loop) {
  const Expr* sum = place.is(ExprKind::Deref) ? place.operand() : &place;
  const bool isElement =
      sum == &place ? place.is(ExprKind::Index) : sum->is(ExprKind::Binary) && sum->op == Operator::Add;
  if (isElement && !sum->operand()->isPlace && isIndex(sum->operand(1), loop)) return sum->operand();
  const auto reference = std::ranges::find(loop.body, place.variable, &Stmt::variable);
  return place.variable != nullptr && reference != loop.body.end() && place.variable->type->isReference()
             ? listOf(*(*reference)->expr, loop)
             : nullptr;
}

/// It can be read before the loop, which does not change it.
bool isInvariant(const Expr& list, const Stmt& loop) {
  const Expr* place = list.is(ExprKind::Load) ? list.operand() : nullptr;
  while (place != nullptr && (place->is(ExprKind::Member) || place->isCast(CastKind::ToBase)))
    place = place->operand();
  if (place == nullptr) return false;
  if (place->variable == nullptr)
    return anyExpr(loop.expr, [&](const Expr* part) { return isSameExpression(*part, *place); }) &&
           !anyExpr(place, [](const Expr* part) { return part->function != nullptr; });
  return !declares(loop.body, place->variable) && !anyExpr(loop.body, [&](const Expr* change) {
    if (!change->is(ExprKind::Assign) && !change->is(ExprKind::Increment)) return false;
    const Variable* local = change->operand()->variable;
    return isSimilar(change->type, list.type) &&
           (local == nullptr || local->type->isReference() || !declares(loop.body, local));
  });
}

std::optional<ListLoop> asListLoop(Kernel& kernel, Stmt& loop) {
  std::optional<ListLoop> found;
  if (!loop.is(StmtKind::ParallelFor) || loop.schedule != Schedule::Strided ||
      contains(loop.body, StmtKind::ParallelFor))
    return found;
  forEachExpr(loop.body, [&](const Expr* load) {
    if (found || !load->is(ExprKind::Load) || !load->type->is(TypeKind::Pointer) ||
        setIn(load->type) == nullptr)
      return;
    if (const Expr* list = listOf(*load->operand(), loop); list != nullptr && isInvariant(*list, loop))
      found = {&kernel, &loop, load, list};
  });
  return found;
}

bool writesObjects(const ListLoop& found) {
  return std::ranges::any_of(found.kernel->transfers, [&](const auto& set) {
    return setIn(set->type) == &found.set() && std::ranges::any_of(set->cases, [&](const Transfer* object) {
             return found.kernel->accesses.of(*object).isWritten;
           });
  });
}

/// A copy of a loop's body, for the objects of one class in one tile.
class Specialiser {
 public:
  Specialiser(Program& program, const ListLoop& found, Record& object, Variable* tile, Variable* lane,
              Expr* tag)
      : program_(program), found_(found), object_(object), tile_(tile), lane_(lane), tag_(tag) {}

  Block run(Expr* position) && {
    Cloner cloner(program_);
    copy_.variable = cloner.redeclare(found_.loop->variable);
    copy_.body = cloner.clone(found_.loop->body);
    Block& body = copy_.body;
    forEachStmt(body, [&](Stmt* stmt) {
      if (stmt->is(StmtKind::Switch) && isOwnTag(*stmt->expr)) keepOwnCase(*stmt);
      const Variable* variable = stmt->is(StmtKind::Declare) ? stmt->variable : nullptr;
      if (variable != nullptr && (variable->type->isReference() || isOnlyRead(body, variable)) &&
          isOwn(*stmt->expr))
        own_.insert(variable);
    });
    forEachExpr(body, [&](Expr*& expr) {
      if (isOwnTag(*expr)) expr = clone(program_, tag_);
      if (!isOldUse(*expr) || !isOwn(*expr->operand())) return;
      if (Expr* part = partOf(program_.place(tile_), *expr->field->parent))
        expr = elementOf(program_, part, *expr, program_.value(lane_));
    });
    forEachExpr(body, [&](Expr*& expr) {
      if (isHandle(*expr)) expr = handle(expr->type);
    });
    body.insert(body.begin(),
                program_.declare(copy_.variable, program_.convert(position, copy_.variable->type)));
    dropUnreadVariables(program_, body);
    unwrapLastScope(body);
    return body;
  }

 private:
  bool isHandle(const Expr& expr) const {
    const Expr* list =
        expr.is(ExprKind::Load) && setIn(expr.type) != nullptr ? listOf(*expr.operand(), copy_) : nullptr;
    return list != nullptr && isSameExpression(*list, *found_.list);
  }

  /// It is the iteration's object or a base of that, or points there.
  bool isOwn(const Expr& expr) const {
    if (isHandle(expr)) return true;
    if (expr.is(ExprKind::Variable))
      return own_.contains(expr.variable) && expr.variable->type->isReference() &&
             expr.type->record != nullptr;
    if (expr.is(ExprKind::Load))
      return own_.contains(expr.operand()->variable) && expr.type->is(TypeKind::Pointer);
    const bool passesOn = expr.is(ExprKind::Deref) || expr.is(ExprKind::AddressOf) ||
                          expr.isCast(CastKind::FromSet) || expr.isCast(CastKind::ToBase) ||
                          expr.isCast(CastKind::Qualify) ||
                          (expr.isCast(CastKind::Reinterpret) && setIn(expr.type) != nullptr);
    return passesOn && isOwn(*expr.operand());
  }
  bool isOwnTag(const Expr& expr) const { return expr.isCast(CastKind::TagOf) && isOwn(*expr.operand()); }

  void keepOwnCase(Stmt& choice) {
    const auto isOwnCase = [&](const Stmt* stmt) {
      return stmt->is(StmtKind::Case) && stmt->expr != nullptr && stmt->expr->integer == Int{object_.tag};
    };
    auto next = std::ranges::find_if(choice.body, isOwnCase);
    if (next == choice.body.end()) next = std::ranges::find_if(choice.body, isDefaultCase);
    Block kept;
    for (; next != choice.body.end() && fallsThrough(kept); ++next) {
      if (!(*next)->is(StmtKind::Case)) kept.push_back(*next);
    }
    while (kept.size() == 1 && kept[0]->is(StmtKind::Scope)) kept = kept[0]->body;
    if (!kept.empty() && kept.back()->is(StmtKind::Break)) kept.pop_back();
    if (ownJumps(kept, StmtKind::Break).empty()) return void(choice = *program_.scope(kept));
    choice.body = {program_.statement(StmtKind::Case), program_.scope(kept)};
  }

  /// Null if the class has no such base, in code that its objects do not get to.
  Expr* partOf(Expr* whole, const Record& part) {
    if (whole->type->record == &part) return whole;
    for (const Base& base : whole->type->record->bases) {
      if (Expr* found = partOf(program_.cast(CastKind::ToBase, whole, program_.typeOf(base.record)), part))
        return found;
    }
    return nullptr;
  }

  Expr* handle(const Type* type) {
    Expr* bytes = program_.cast(CastKind::Reinterpret, program_.addressOf(program_.place(tile_)),
                                program_.pointerTo(program_.integerType(8, false)), false);
    Expr* tagged =
        program_.cast(CastKind::ToSet, program_.binary(Operator::Add, bytes, program_.value(lane_)), type);
    tagged->operands.push_back(clone(program_, tag_));
    return tagged;
  }

  static void unwrapLastScope(Block& body) {
    if (!body.empty() && body.back()->is(StmtKind::Scope) &&
        std::ranges::all_of(body.begin(), body.end() - 1, isComment)) {
      const Block inner = body.back()->body;
      body.pop_back();
      append(body, inner);
    }
  }

  Program& program_;
  const ListLoop& found_;
  Record& object_;
  Variable* tile_;
  Variable* lane_;
  Expr* tag_;
  Stmt copy_;
  std::set<const Variable*> own_;
};

class Grouper {
 public:
  Grouper(Program& program, const Type* tagType) : program_(program), tagType_(tagType) {
    const Type* number = program.integerType(32, false);
    const auto pointerToConst = [&](const Type* type) {
      return program.pointerTo(program.qualified(type, true));
    };
    run_ = program.record("Run", {{"tile", program.pointerTo(program.voidType())},
                                  {"positions", pointerToConst(number)},
                                  {"first", number},
                                  {"end", number}});
    list_ = program.record("SortedList", {{"elements", pointerToConst(program.voidType())},
                                          {"size", program.sizeType()},
                                          {"runs", pointerToConst(program.typeOf(run_))},
                                          {"runCount", program.sizeType()}});
    lists_ = pointerToConst(program.typeOf(list_));
  }

  /// False if the copies would be too large.
  bool group(const ListLoop& found, Function& function) {
    Variable* list = program_.incidental("sorted", lists_);
    Variable* k = program_.incidental("k", program_.sizeType());
    Variable* run = program_.incidental("run", program_.qualified(program_.typeOf(run_), true));
    const auto ofList = [&](std::size_t i) {
      return program_.load(program_.member(program_.deref(program_.value(list)), list_->fields[i]));
    };
    Block cases;
    for (Record* object : found.set().cases)
      append(cases, {program_.statement(StmtKind::Case, program_.literal(tagType_, object->tag)),
                     forClass(found, *object, run)});
    if (sizeOf(cases) > kSmallGrowth + kMostGrowth * sizeOf(found.loop->body)) return false;
    Stmt* runs = program_.statement(
        StmtKind::ParallelFor, ofList(3),
        {program_.declare(run, program_.load(program_.index(ofList(2), program_.value(k)))),
         program_.statement(StmtKind::Switch, program_.cast(CastKind::TagOf, ofRun(run, 0), tagType_),
                            cases)});
    runs->variable = k;
    runs->schedule = Schedule::Runs;
    Expr* search =
        callHelper(program_, "inlay_find_list", Effect::None, lists_,
                   {program_.value(parameterOf(*found.kernel, function)), clone(program_, found.list),
                    program_.convert(clone(program_, found.loop->expr), program_.sizeType())});
    Stmt* inOrder = program_.add(*found.loop);
    *found.loop = *program_.branch(
        program_.binary(Operator::NotEqual, program_.value(list), program_.literal(lists_, 0)), {runs},
        {inOrder});
    forEachBlock(function.body, [&](Block& block) {
      if (const auto choice = std::ranges::find(block, found.loop); choice != block.end())
        block.insert(choice, program_.declare(list, search));
    });
    return true;
  }

 private:
  Expr* ofRun(Variable* run, std::size_t i) {
    return program_.load(program_.member(program_.place(run), run_->fields[i]));
  }

  Stmt* forClass(const ListLoop& found, Record& object, Variable* run) {
    Variable* tile = program_.incidental("tile", program_.referenceTo(program_.typeOf(&object)));
    Variable* lane = program_.incidental("lane", program_.sizeType());
    Expr* address = program_.cast(CastKind::FromSet, ofRun(run, 0), program_.pointerTo(tile->type->element));
    address->regions = {Region::Array};
    Expr* position = program_.load(program_.index(ofRun(run, 1), program_.value(lane)));
    Stmt* lanes = program_.statement(
        StmtKind::ParallelFor, ofRun(run, 3),
        Specialiser(program_, found, object, tile, lane, program_.literal(tagType_, object.tag))
            .run(position));
    lanes->variable = lane;
    lanes->schedule = Schedule::Lanes;
    lanes->entryTest = ofRun(run, 2);
    Block code = {lanes, program_.statement(StmtKind::Break)};
    if (!hasStatements(lanes->body)) code.erase(code.begin());
    if (mentions(lanes->body, tile)) {
      Expr* hint = callHelper(program_, "inlay_read_ahead", Effect::Unknown, program_.voidType(),
                              {program_.place(tile)});
      code.insert(code.begin(), {program_.declare(tile, program_.deref(address)), program_.evaluate(hint)});
    }
    return program_.scope(code);
  }

  /// It follows the arguments in all of the kernel's functions, which a launch gives the same parameters.
  Variable* parameterOf(Kernel& kernel, Function& function) {
    const auto position = std::ranges::count_if(kernel.arguments, [](const Argument& argument) {
      return argument.parameter != nullptr && argument.uploaded == nullptr;
    });
    for (Function* part :
         std::exchange(kernel.takesGroups, true) ? std::vector<Function*>() : kernel.functions())
      (*part->parameters.insert(part->parameters.begin() + position, program_.parameter("lists", lists_)))
          ->inlineDepth = 1;
    return function.parameters[position];
  }

  Program& program_;
  const Type* tagType_;
  Record* run_;
  Record* list_;
  const Type* lists_;
};

}  // namespace

void groupByClass(Program& program, Kernels& kernels, const std::set<unsigned>* tagsInColumns) {
  std::vector<std::pair<ListLoop, Function*>> loops;
  for (Kernel& kernel : kernels) {
    for (Function* function : kernel.threads.isPerThread ? std::vector<Function*>() : kernel.functions()) {
      forEachStmt(function->body, [&](Stmt* stmt) {
        if (const std::optional<ListLoop> found = asListLoop(kernel, *stmt))
          loops.emplace_back(*found, function);
      });
    }
  }
  const auto explain = [](const ListLoop& found, const std::string& what) {
    found.kernel->independence.reasons.push_back(found.kernel->entry->location.brief() + ": a list of " +
                                                 quote(found.set().displayName) + what);
  };
  if (tagsInColumns != nullptr) restoreColumns(program, kernels, *tagsInColumns);
  for (const auto& [found, function] : loops) {
    if (tagsInColumns != nullptr || found.set().cases.empty() || found.set().cases[0]->isInColumns ||
        !writesObjects(found))
      continue;
    if (const Family family = findFamily(kernels, found.set()); family.objection.empty()) {
      makeColumns(program, family);
    } else {
      explain(found, " is taken in its own order, since " + family.objection);
    }
  }
  std::optional<Grouper> grouper;
  for (const auto& [found, function] : loops) {
    if (found.set().cases.empty() || !found.set().cases[0]->isInColumns) continue;
    if (!grouper) grouper.emplace(program, found.set().tagType);
    const bool isGrouped = found.kernel->independence.grain == 0 && grouper->group(found, *function);
    if (isGrouped) found.kernel->groupedSets.insert(&found.set());
    explain(found, isGrouped ? " is taken class by class, and each member is an array"
                             : " is taken in its own order, but each member is an array");
  }
  const auto hasColumns = [](const Kernel& kernel) { return !inlay::tagsInColumns(kernel).empty(); };
  if (std::ranges::any_of(kernels, hasColumns)) useColumns(program, kernels);
}

}  // namespace inlay
