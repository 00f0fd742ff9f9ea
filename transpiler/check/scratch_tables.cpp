#include "check/scratch_tables.hpp"

#include "check/heaps.hpp"
#include "check/helper_calls.hpp"
#include "check/pass_globals.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr unsigned kBucketBytes = 256;  // as inlay_forget takes

const Type* elementOfVector(const Type* type) {
  const bool isVector =
      type->record != nullptr && type->record->is(RecordKind::Span) && !type->record->hasTrivialCopy;
  return isVector ? type->record->fields[0]->type->element : nullptr;
}

bool hasMember(const Record* record, const Field* member) {
  return record != nullptr &&
         (std::ranges::any_of(record->bases,
                              [&](const Base& base) { return hasMember(base.record, member); }) ||
          std::ranges::any_of(record->fields, [&](const Field* field) {
            return field->origin == member || hasMember(field->type->withoutArrays()->record, member);
          }));
}

Diagnostic objection(const Field& member, Location location, const std::string& why) {
  return {
      location,
      quote(member.parent->displayName + "::" + member.name) + " is listed under 'per_thread', but " + why,
      {{{}, "keep the scratch space in a local variable"}}};
}

/// The code round a parallel loop has a table of its own, so an address that it takes is of another copy.
class Namings {
 public:
  Namings(const PointsTo& pointsTo, const std::set<const Field*>& perThread) : perThread_(perThread) {
    for (const Context& context : pointsTo.contexts) {
      context_ = &context;
      visit(context.function->initializer, context.isInLoop, false);
      visit(context.function->body, context.isInLoop);
    }
  }

  std::set<const Field*> inLoops;
  std::vector<Site> keptOutside;

 private:
  void visit(const Block& block, bool isInLoop) {
    for (const Stmt* stmt : block) {
      for (const Expr* root : {stmt->expr, stmt->step, stmt->entryTest}) visit(root, isInLoop, false);
      visit(stmt->body, isInLoop || stmt->is(StmtKind::ParallelFor));
      visit(stmt->orElse, isInLoop);
    }
  }

  void visit(const Expr* expr, bool isInLoop, bool isOnlyRead) {
    if (expr == nullptr) return;
    if (expr->is(ExprKind::Member) && perThread_.contains(expr->field->origin) &&
        std::ranges::any_of(context_->objectsOf(*expr), &Object::isHosts)) {
      if (isInLoop) inLoops.insert(expr->field->origin);
      if (!isInLoop && !isOnlyRead) keptOutside.push_back({*expr, false, *context_});
    }
    const bool keepsNothing = !expr->is(ExprKind::Assign) && !expr->is(ExprKind::Aggregate) &&
                              (expr->function == nullptr || expr->function->isLibrary());
    const bool givesValue = !expr->isPlace && expr->type->isArithmetic();
    for (const Expr* operand : expr->operands)
      visit(operand, isInLoop, keepsNothing && (isOnlyRead || givesValue));
  }

  const std::set<const Field*>& perThread_;
  const Context* context_ = nullptr;
};

}  // namespace

void ScratchTables::noteUses(const Kernel& kernel, AccessFindings& found) {
  if (perThread_.empty()) return;
  const Namings namings(found.pointsTo, perThread_);
  for (const Site& site : namings.keptOutside) {
    const Field* member = site.expr.field->origin;
    const bool isMixed = namings.inLoops.contains(member) || found.parallelism == Parallelism::Phases;
    if (!isMixed || found.scratchOutsideLoops.contains(member)) continue;
    Diagnostic problem =
        objection(*member, site.expr.location,
                  "a reference to it is taken outside the parallel loop, whose iterations have other copies");
    problem.notes[0].text.insert(0, "take the reference inside the loop, or ");
    objections_.emplace_back(member, site.context.explain(std::move(problem)));
  }
  for (const auto& [member, site] : found.scratchOutsideLoops) {
    objections_.emplace_back(
        member, site.context.explain(objection(
                    *member, site.expr.location,
                    "is written outside the parallel loop, whose iterations start from the host's value")));
  }
  for (const auto& transfer : kernel.transfers) {
    if (transfer->form == Transfer::Form::Sequence &&
        perThread_.contains(static_cast<const Field*>(transfer->declaration)))
      found.accesses[*transfer].isRead = true;
  }
  for (const Context& context : found.pointsTo.contexts) {
    forEachExpr(*context.function, [&](const Expr* expr) {
      const auto isHosts = [](const Object* object) { return object->isHosts(); };
      for (const Field* member : expr->is(ExprKind::Load) && expr->type->record != nullptr
                                     ? perThread_
                                     : std::set<const Field*>()) {
        if (hasMember(expr->type->record, member) &&
            std::ranges::any_of(context.objectsOf(*expr->operand()), isHosts))
          objections_.emplace_back(
              member, context.explain(objection(*member, expr->location, "its object is copied whole here")));
      }
      if (!expr->is(ExprKind::Member) || !perThread_.contains(expr->field->origin)) return;
      for (const Object* object : context.objectsOf(*expr))
        (object->isHosts() ? uses_[expr].isOfHost : uses_[expr].isOfLocal) = true;
      const Type* element = elementOfVector(expr->type);
      const char* why =
          uses_[expr].isOfHost && uses_[expr].isOfLocal
              ? "this code uses it both in the host's objects and in local ones"
          : element != nullptr
              ? (isPlain(element) && isSimple(element) ? nullptr : "its elements are not plain data")
          : !isSimple(expr->type) || expr->field->bitWidth ? "a thread cannot copy it by its bytes"
                                                           : nullptr;
      if (why != nullptr)
        objections_.emplace_back(expr->field->origin,
                                 context.explain(objection(*expr->field, expr->location, why)));
    });
  }
}

void ScratchTables::markUses(Program& program, Diagnostics& diagnostics) {
  for (const auto& [member, problem] : objections_) {
    if (members_.contains(member)) diagnostics.error(problem);
  }
  if (members_.empty() || diagnostics.failed()) return;
  for (const auto& [place, use] : uses_) {
    if (!use.isOfHost || !members_.contains(place->field->origin)) continue;
    Expr* own =
        callHelper(program, elementOfVector(place->type) != nullptr ? "inlay_own_vector<@>" : "inlay_own<@>",
                   Effect::Unknown, program.referenceTo(place->type), {program.add(*place)});
    own->location = place->location;
    marked_.insert(own->function);
    *const_cast<Expr*>(place) = *own;
  }
}

void ScratchTables::finish(Program& program, const Kernels& kernels, unsigned bytes,
                           Diagnostics& diagnostics) {
  if (marked_.empty()) return;
  Variable* table = newHeap(program, "copies", bytes + kBucketBytes);
  const Type* type = program.referenceTo(table->type);
  for (Function* helper : marked_) helper->parameters.push_back(program.parameter("copies", type));
  const CallGraph graph(kernels);
  graph.forEachExpr([&](Expr* call) {
    if (!marked_.contains(call->function)) return;
    call->operands.push_back(program.place(table));
    call->text = "the copies of 'per_thread' members do not fit " + std::to_string(bytes) +
                 " bytes; raise 'heap_per_thread' in the configuration";
  });
  const std::set<const Function*> users = passAlong(program, graph, *table, type);
  refuseDestructors(graph, users, "a destructor cannot use this 'per_thread' member on the device",
                    {{}, "do that in a member function"}, diagnostics);
  declareHeaps(program, kernels, users, "inlay_forget");
}

}  // namespace inlay
