#include "frontend/import/outline.hpp"

#include "ir/walk.hpp"

namespace inlay::frontend {

Outline::Outline(Importer& importer, llvm::ArrayRef<clang::QualType> parameters, Location location)
    : program_(importer.program) {
  clang::ASTContext& context = importer.context();
  std::vector<clang::QualType> arguments = {
      context.getConstantArrayType(context.CharTy, llvm::APInt(32, ++importer.linker.outlinedBodies), nullptr,
                                   clang::ArraySizeModifier::Normal, 0)};
  llvm::append_range(arguments, parameters);
  type_ = importer.unit->builtin("outlined", arguments)->getReturnType()->getPointeeType();
  importer.unit->complete(type_);
  function_ = importer.function(
      importer.unit->lookUp(type_->getAsCXXRecordDecl(), "operator()").at(0)->getAsFunction());
  function_->isDefined = true;
  function_->role = Role::Outlined;
  function_->name = function_->displayName = "loop";
  function_->location = location;
  Record& closure = *function_->parent;
  closure.kind = RecordKind::Closure;
  closure.name = "Loop";
  closure.displayName = "loop";
  closure.nameHint.clear();
  closure.location = location;
  closure.isPlain = false;
}

Expr* Outline::close(Block body) {
  Record& closure = *function_->parent;
  Expr* captures = program_.node(ExprKind::Aggregate, program_.typeOf(&closure), {});
  std::set<const Variable*> own(function_->parameters.begin(), function_->parameters.end());
  forEachStmt(body, [&](const Stmt* stmt) { own.insert(stmt->variable); });
  std::map<const Variable*, Field*> fields;
  forEachExpr(body, [&](Expr*& use) {
    Variable* variable = use->is(ExprKind::Variable) ? use->variable : nullptr;
    if (variable == nullptr || variable->storage >= Storage::Constant || own.contains(variable)) return;
    Field*& field = fields[variable];
    if (field == nullptr) {
      field =
          program_.addField(closure, variable->name, program_.pointerTo(variable->type->withoutReference()));
      field->isReference = true;
      field->location = variable->location;
      captures->operands.push_back(program_.addressOf(program_.place(variable)));
    }
    const Location location = use->location;
    use = program_.deref(program_.load(program_.member(program_.place(function_->parameters[0]), field)));
    use->location = location;
  });
  function_->body = std::move(body);
  return program_.temporary(captures);
}

}  // namespace inlay::frontend
