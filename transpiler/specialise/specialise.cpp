#include "specialise/specialise.hpp"

#include "ir/evaluate.hpp"
#include "ir/transfers.hpp"
#include "ir/walk.hpp"
#include "simplify/fixed_allocations.hpp"
#include "simplify/prune.hpp"
#include "specialise/inline_helpers.hpp"
#include "specialise/specialiser.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// The classes to which the other arguments, or the kernel itself, may have handles.
std::set<unsigned> findForeignTags(const Kernel& kernel, std::size_t leading) {
  std::set<unsigned> tags;
  for (const Transfer* transfer : transfersOf(std::span(kernel.arguments).subspan(leading))) {
    for (const Transfer* object : transfer->cases) tags.insert(object->element->type->record->tag);
  }
  CallGraph({kernel.function}).forEachExpr([&](const Expr* expr) {
    if (expr->isCast(CastKind::ToSet)) tags.insert(static_cast<unsigned>(expr->operand(1)->integer));
  });
  return tags;
}

bool declaresHeap(const Function& function) {
  return anyStmt(function.body,
                 [](const Stmt* stmt) { return stmt->is(StmtKind::Declare) && stmt->variable->isHeap; });
}

void addRecords(const Record* record, std::set<const Record*>& all) {
  if (record == nullptr || !all.insert(record).second) return;
  for (const Base& base : record->bases) addRecords(base.record, all);
  for (const Field* field : record->fields) addRecords(field->type->withoutArrays()->record, all);
}

/// Those whose layout the glue's tables describe.
std::set<const Record*> findHostRecords(const Kernel& kernel) {
  std::set<const Record*> all;
  for (const auto& transfer : kernel.transfers) addRecords(transfer->type->withoutArrays()->record, all);
  if (kernel.result != nullptr) addRecords(kernel.result->record, all);
  return all;
}

/// Makes a parameter that is passed by value a reference to that value. If the kernel may change it, a local
/// with its name starts as a copy.
void referToValue(Program& program, Function& kernel, Variable*& parameter, const AddressFlow& flow) {
  const Type* reference = program.referenceTo(program.qualified(parameter->type, true));
  const auto mayBeWritten = [&](const Expr* use) {
    return use->variable == parameter && !use->regions.isReadOnly();
  };
  if (parameter->type->isConst || !flow.of({parameter}).mayChange() || !anyExpr(kernel.body, mayBeWritten))
    return void(parameter->type = reference);
  Variable* local = std::exchange(parameter, program.parameter(parameter->name, reference));
  local->storage = Storage::Local;
  kernel.body.insert(kernel.body.begin(), program.declare(local, program.value(parameter)));
}

}  // namespace

KernelSpecialiser::KernelSpecialiser(Program& program, Kernels& kernels, const LiveGraph& graph)
    : knowledge_(graph),
      reader_(graph, knowledge_, findForeignTags(kernels.front(), graph.arguments.size())),
      table_(program, graph, reader_) {
  Kernel& kernel = kernels.front();
  Function& generic = *kernel.function;
  const std::vector<Variable*> parameters = generic.parameters;
  const auto positionOf = [&](const Variable* parameter) {
    return static_cast<std::size_t>(std::ranges::find(parameters, parameter) - parameters.begin());
  };
  inlineHelpers(program, generic);
  const AddressFlow flow = Addresses(CallGraph({&generic})).flowIn(generic);
  std::vector<Known> key(parameters.size());
  std::vector<std::string> paths;
  std::map<std::uint32_t, std::string> names;  // of the arguments' blocks
  for (std::size_t i = 0; i < graph.arguments.size(); ++i) {
    Argument& argument = kernel.arguments[i];
    paths.push_back(pathName(*kernel.entry, *argument.source));
    const std::optional<std::uint32_t> block = graph.arguments[i];
    if (argument.parameter != nullptr && block) {
      const std::size_t position = positionOf(argument.parameter);
      const Type* type = argument.parameter->type;
      key[position] = Known::at(*block, 0);
      if (type->isReference()) {
        key[position] = reader_.read(key[position], program.pointerTo(type->element));
      } else {
        referToValue(program, generic, generic.parameters[position], flow);
      }
      names[key[position].index] = argument.parameter->name;
    }
    argument = {.source = argument.source};
  }

  const bool hasHeap = !CallGraph({&generic}).reaching(declaresHeap).empty();
  bool leavesPointers = false;
  for (const std::size_t mostObjects : {Budget::kMostObjects, Budget::kMostBranchingObjects}) {
    table_.restart(names);
    Specialiser specialiser(program, graph, knowledge_, reader_, table_, generic, mostObjects);
    kernel.function = specialiser.specialiseKernel(key);
    leavesPointers = specialiser.leavesPointers();
    if (!specialiser.budget.needsSmallerBudget()) break;
  }
  Function& copy = *kernel.function;
  copy.comment.push_back("Specialised for the " +
                         std::string(paths.size() == 1 ? "value of " : "values of ") + join(paths) + ".");
  for (Argument& argument : kernel.arguments) {
    if (argument.parameter == nullptr || argument.uploaded != nullptr) continue;
    const auto earlier = std::span(key).first(positionOf(argument.parameter));
    argument.parameter = copy.parameters[std::ranges::count(earlier, Known())];
  }
  for (const auto& transfer : kernel.transfers) {
    if (transfer->form != Transfer::Form::Set) continue;
    std::erase_if(setIn(transfer->type)->cases,
                  [&](const Record* object) { return !reader_.mayOccur(object->tag); });
  }
  // The classes that allocate may not occur, and sizes may be known now.
  if (hasHeap) placeFixedAllocations(program, kernels);
  // A closure may still hold a pointer that nothing reads any more.
  if (leavesPointers) prune(program, kernels, findHostRecords(kernel));
}

}  // namespace inlay
