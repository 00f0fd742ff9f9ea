// What the standard library has for threads: atomics, call_once, and algorithms with a parallel policy.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

bool isParallelPolicy(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record != nullptr &&
         llvm::is_contained({"parallel_policy", "parallel_unsequenced_policy"}, simpleName(record));
}

}  // namespace

Expr* BodyImporter::atomicCall(const std::string& name, const clang::Expr* pointer, Arguments values,
                               Expr* order, const clang::Expr* source) {
  pointer = pointer->getType()->isVoidPointerType() ? pointer->IgnoreParenImpCasts() : pointer;
  const clang::QualType value = pointer->getType()->getPointeeType().getUnqualifiedType();
  const Type* type = importer_.type(value);
  if (!isPlain(type) || !llvm::is_contained({8, 16, 32, 64}, context_.getTypeSize(value))) {
    return error(source, "the device has no atomic operation on " + quote(importer_.spell(value)),
                 "use a number of at most 64 bits, such as an index");
  }
  const auto operand = [&](const clang::Expr* given) {
    Expr* imported = expr(given);
    if (!imported->type->is(TypeKind::Pointer) || !imported->type->element->isVolatile) return imported;
    return program_.cast(CastKind::Qualify, imported, program_.pointerTo(type));
  };
  std::vector<Expr*> operands = {operand(pointer)};
  for (const clang::Expr* given : values) operands.push_back(operand(given));
  operands.push_back(order);
  return program_.convert(callBuiltin(name, value, std::move(operands), source),
                          importer_.type(source->getType()));
}

Expr* BodyImporter::atomic(const clang::AtomicExpr* source) {
  llvm::StringRef name = source->getOpAsString();
  if (!name.consume_front("__atomic_")) return error(source, quote(name) + " is not supported on the device");
  const bool compares = source->isCmpXChg();
  const unsigned count = compares ? 2 : source->getNumSubExprs() - 2;
  std::vector<const clang::Expr*> values;
  if (count > 0) values.push_back(source->getVal1());
  if (count > 1) values.push_back(source->getVal2());
  Expr* order = program_.convert(expr(source->getOrder()), program_.intType());
  // A failure's order may be the stronger, and then it is an acquire.
  const std::optional<llvm::APSInt> onFailure =
      compares ? source->getOrderFail()->getIntegerConstantExpr(context_) : std::nullopt;
  if (compares && (!onFailure || *onFailure != 0))
    order = callBuiltin("stronger_order", {}, {order, expr(source->getOrderFail())}, source);
  return atomicCall("atomic_" + name.str(), source->getPtr(), values, order, source);
}

Expr* BodyImporter::concurrencyCall(const clang::CallExpr* source, const clang::FunctionDecl* callee) {
  const llvm::StringRef name = simpleName(callee);
  const Arguments arguments(source->getArgs(), source->getNumArgs());
  if (name == "__atomic_thread_fence")
    return callBuiltin("atomic_thread_fence", {}, exprs(arguments), source);
  if (name.starts_with("__atomic_wait") || name.starts_with("__atomic_notify"))
    return error(source, "the device cannot wait on an atomic, nor notify one");
  if (name.starts_with("__sync_"))
    return error(source, "the '__sync' built-in functions are not supported on the device",
                 "use std::atomic_ref");
  if (name == "__atomic_signal_fence") return after(arguments[0], program_.nothing());
  if (name == "__atomic_test_and_set" || name == "__atomic_clear")
    return atomicCall(name.drop_front(2).str(), arguments[0], {}, expr(arguments[1]), source);
  if (name == "__atomic_is_lock_free" || name == "__atomic_always_lock_free")
    return program_.binary(Operator::LessEqual, expr(arguments[0]), program_.literal(program_.sizeType(), 8));
  // The library would loop where a GPU has an instruction.
  if (llvm::is_contained({"__fetch_add_flt", "__fetch_sub_flt", "__add_fetch_flt", "__sub_fetch_flt"},
                         name)) {
    return atomicCall("atomic_" + name.drop_front(2).drop_back(4).str(), arguments[0], arguments.slice(1, 1),
                      arguments.size() > 2 ? expr(arguments[2]) : program_.number(__ATOMIC_SEQ_CST), source);
  }
  if (!callee->isInStdNamespace() || arguments.empty()) return nullptr;
  if (name == "call_once") return calledOnce(expr(arguments[0]), source);
  if (!isParallelPolicy(arguments[0]->getType())) return nullptr;
  std::vector<clang::QualType> types;
  for (const clang::ParmVarDecl* parameter : callee->parameters().drop_front())
    types.push_back(parameter->getType());
  const std::string own = "parallel_" + name.str();
  if (importer_.unit->builtin(own, types) == nullptr) return nullptr;
  Expr* call = callBuiltin(own, types, exprs(arguments.drop_front()), source);
  if (call->type->isArithmetic()) call = program_.convert(call, importer_.type(source->getType()));
  return arguments[0]->HasSideEffects(context_) ? after(arguments[0], call) : call;
}

Expr* BodyImporter::calledOnce(Expr* flag, const clang::Expr* source) {
  constexpr Int kDone = 2;  // the bit that pthread_once sets
  if (flag->type->record == nullptr) return flag;
  Expr* state = program_.load(program_.member(flag, flag->type->record->fields.at(0)));
  Expr* isDone = program_.binary(Operator::BitAnd, state, program_.literal(state->type, kDone));
  return program_.conditional(program_.convert(isDone, program_.boolType()), program_.nothing(),
                              program_.failure(std::string(kFirstUse), locate(source)));
}

}  // namespace inlay::frontend
