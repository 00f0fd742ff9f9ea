#include "simplify/kernel_signatures.hpp"

#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {

void finishSignature(Program& program, Kernel& kernel, Diagnostics& diagnostics) {
  Function& function = *kernel.function;
  std::size_t bytes = 0;
  for (Argument& argument : kernel.arguments) {
    Variable* parameter = argument.parameter;
    const bool isUsed = mentions(function.body, parameter);
    const Type* type = parameter->type->withoutReference();
    const bool isObject =
        argument.source->storage == Storage::Host ||
        (type->record != nullptr && !type->record->is(RecordKind::Span) && !type->record->isPlain);
    if ((isObject && !isUsed) || (!hasState(type) && isSimple(type) && !(argument.byAddress && isUsed))) {
      std::erase(function.parameters, std::exchange(argument.parameter, nullptr));
      parameter->storage = Storage::Local;
      parameter->type = type;
      if (isUsed)
        function.body.insert(
            function.body.begin(),
            program.declare(parameter, program.node(ExprKind::Zero, program.unqualified(type), {})));
      continue;
    }
    if (const std::size_t size = layoutOf(type).size; !argument.byAddress && type->record != nullptr &&
                                                      !type->record->is(RecordKind::Span) &&
                                                      bytes + size > kParameterBytes) {
      argument.byAddress = true;
      parameter->type = program.referenceTo(type);
    }
    bytes += layoutOf(parameter->type).size;
    const HostAccess access = kernel.accesses.of(argument);
    if (!argument.byAddress || !access.isScratch) continue;
    if (access.isWritten || !isSimple(type)) {
      diagnostics.error(
          argument.source->location.file != nullptr ? argument.source->location : kernel.entry->location,
          "each thread needs a copy of " + quote(parameter->name) + ", but it " +
              (access.isWritten ? "also has members that are copied back"
                                : "has a copy constructor or destructor"),
          "keep the scratch space in a local variable");
      continue;
    }
    Variable* shared = *std::ranges::find(function.parameters, parameter) =
        program.parameter(parameter->name + "_shared", program.referenceTo(program.qualified(type, true)));
    argument.parameter = shared;
    parameter->storage = Storage::Local;
    parameter->type = type;
    function.body.insert(function.body.begin(), program.declare(parameter, program.value(shared)));
  }
}

void useConstantMemory(Program& program, Kernels& kernels, Diagnostics& diagnostics) {
  std::map<const Variable*, Variable*> uploaded;
  std::size_t bytes = 0;
  for (Kernel& kernel : kernels) {
    for (Argument& argument : kernel.arguments) {
      const Variable& global = *argument.source;
      if (!global.isInConstantMemory || argument.parameter == nullptr) continue;
      const Type* type = argument.parameter->type->withoutReference();
      Variable*& variable = uploaded[&global];
      if (variable == nullptr) {
        variable = program.add(Variable{.name = global.name,
                                        .type = program.qualified(type, true),
                                        .location = global.location,
                                        .storage = Storage::Uploaded});
        bytes += layoutOf(type).size;
      }
      if (!isPlain(type))
        diagnostics.error(global.location,
                          quote(global.name) + " is not plain data, so it cannot be in constant memory");
      if (bytes > kConstantBytes) {
        diagnostics.error(global.location, quote(global.name) +
                                               " does not fit in constant memory, which has " +
                                               std::to_string(kConstantBytes) + " bytes");
      }
      std::erase(kernel.function->parameters, argument.parameter);
      forEachExpr(*kernel.function, [&](Expr* expr) {
        if (expr->variable == argument.parameter) expr->variable = variable;
      });
      argument.uploaded = variable;
      argument.byAddress = false;
    }
  }
}

}  // namespace inlay
