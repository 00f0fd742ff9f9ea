#include "passes/kernel_signatures.hpp"

#include "ast/evaluate.hpp"
#include "ast/layout.hpp"
#include "ast/walk.hpp"
#include "passes/effects.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

// What every GPU allows, less room for pointers and padding.
constexpr std::size_t kParameterBytes = 3584;
constexpr std::size_t kConstantBytes = 65536;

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
  for (Argument& argument : kernel.arguments) {
    Variable& parameter = *argument.parameter;
    const Type* type = parameter.type->withoutReference();
    const bool isEmbedded =
        argument.transfer != nullptr && argument.transfer->form == Transfer::Form::Embedded;
    // A launch fills parameters with bytes: it runs no constructor, and the kernel must run no destructor.
    argument.byAddress |=
        !isSimple(type) || type->is(TypeKind::Array) || (type->record != nullptr && type->record->isSet);
    if (argument.byAddress) {
      parameter.type = program.referenceTo(type);
    } else if (argument.isReference() || isEmbedded ||
               (type->record != nullptr && !type->record->isSpan && !argument.isScratch)) {
      parameter.type = program.qualified(type, !argument.isScratch);
    }
  }
  if (!kernel.function->result->is(TypeKind::Void)) storeResult(program, kernel);
}

void finishSignature(Program& program, Kernel& kernel, Diagnostics& diagnostics) {
  Function& function = *kernel.function;
  std::size_t bytes = 0;
  for (Argument& argument : kernel.arguments) {
    Variable* parameter = argument.parameter;
    const bool isUsed = mentions(function.body, parameter);
    const Type* type = parameter->type->withoutReference();
    const bool isObject = argument.source->storage == Storage::Host ||
                          (type->record != nullptr && !type->record->isSpan && !type->record->isPlain);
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
                                                      !type->record->isSpan &&
                                                      bytes + size > kParameterBytes) {
      argument.byAddress = true;
      parameter->type = program.referenceTo(type);
    }
    bytes += layoutOf(parameter->type).size;
    if (!argument.byAddress || !argument.isScratch) continue;
    if (argument.written || !isSimple(type)) {
      diagnostics.error(
          argument.source->location.file != nullptr ? argument.source->location : kernel.entry->location,
          "each thread needs a copy of " + quote(parameter->name) + ", but it " +
              (argument.written ? "also has members that are copied back"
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

void markGridConstants(const Kernel& kernel) {
  for (Function* function : kernel.functions()) {
    Usage usage(*function, nullptr);
    std::set<const Variable*> indexed;
    forEachExpr(*function, [&](const Expr* expr) {
      if (!expr->is(ExprKind::Index) || constantValue(expr->operand(1))) return;
      while (expr->isPlace &&
             (expr->is(ExprKind::Index) || expr->is(ExprKind::Member) || expr->is(ExprKind::Cast)))
        expr = expr->operand();
      indexed.insert(expr->variable);
    });
    for (Variable* parameter : function->parameters) {
      const Type* type = parameter->type;
      parameter->isGridConstant = type->isConst && type->record != nullptr && !type->record->isSpan &&
                                  (usage.of(parameter).escapes || indexed.contains(parameter));
    }
  }
}

}  // namespace inlay
