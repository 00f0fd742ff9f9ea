#include "lower/kernel_parameters.hpp"

#include "ir/walk.hpp"

namespace inlay {
namespace {

void storeResult(Program& program, Kernel& kernel) {
  Function& function = *kernel.function;
  kernel.result = function.result->unqualified;
  function.result = program.voidType();
  Variable* target =
      function.parameters.emplace_back(program.parameter("result", program.pointerTo(kernel.result)));
  target->inlineDepth = 1;
  forEachBlock(function.body, [&](Block& block) {
    for (Stmt*& stmt : block) {
      if (!stmt->is(StmtKind::Return) || stmt->expr == nullptr) continue;
      Variable* value = program.incidental("value", kernel.result);
      Stmt* store =
          program.evaluate(program.assign(program.deref(program.value(target)), program.value(value)));
      // Every thread has the value; a loop of one iteration picks the one that stores it.
      if (kernel.repeatsSerialCode()) {
        store = program.statement(StmtKind::ParallelFor, program.literal(program.intType(), 1), {store});
        store->variable = program.incidental("once", program.intType());
      }
      stmt = program.scope({program.declare(value, stmt->expr), store, program.statement(StmtKind::Return)});
    }
  });
}

}  // namespace

void passByValue(Program& program, Kernel& kernel) {
  kernel.function->symbol.clear();  // without its object it is no operator
  for (Argument& argument : kernel.arguments) {
    Variable& parameter = *argument.parameter;
    const Type* type = parameter.type->withoutReference();
    const HostAccess access = kernel.accesses.of(argument);
    const bool isEmbedded =
        argument.transfer != nullptr && argument.transfer->form == Transfer::Form::Embedded;
    // A launch fills parameters with bytes: it runs no constructor, and the kernel must run no destructor.
    argument.byAddress = access.needsAddress || !isSimple(type) || type->is(TypeKind::Array) ||
                         (type->record != nullptr && type->record->is(RecordKind::Set));
    if (argument.byAddress) {
      parameter.type = program.referenceTo(type);
    } else if (argument.isReference() || isEmbedded ||
               (type->record != nullptr && !type->record->is(RecordKind::Span) && !access.isScratch)) {
      parameter.type = program.qualified(type, !access.isScratch);
    }
  }
  if (!kernel.function->result->is(TypeKind::Void)) storeResult(program, kernel);
}

}  // namespace inlay
