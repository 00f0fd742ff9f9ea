// Code that can only fail is a failure, whatever it formats or logs on the way.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "ir/walk.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

const clang::Stmt* withoutLabels(const clang::Stmt* code) {
  if (const auto* labelled = dyn_cast<clang::LabelStmt>(code)) return withoutLabels(labelled->getSubStmt());
  const auto* chosen = dyn_cast<clang::SwitchCase>(code);
  return chosen != nullptr ? withoutLabels(chosen->getSubStmt()) : code;
}

bool prints(const clang::Stmt* code) {
  const auto* call = llvm::dyn_cast_or_null<clang::CallExpr>(code);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee != nullptr && llvm::is_contained({"printf", "puts", "putchar"}, simpleName(callee))) return true;
  return code != nullptr && llvm::any_of(code->children(), prints);
}

}  // namespace

void BodyImporter::skipWaysToFailure(const clang::CompoundStmt* source) {
  const llvm::ArrayRef<const clang::Stmt*> parts(source->body_begin(), source->body_end());
  for (std::size_t last = 0; last < parts.size(); ++last) {
    const std::optional<Ending> ending = importer_.endings.of(withoutLabels(parts[last]));
    if (!ending) continue;
    std::vector<const clang::Stmt*> way = {withoutLabels(parts[last])};
    for (std::size_t i = last;
         i > 0 && parts[i] == way.front() && importer_.endings.isStraight(withoutLabels(parts[i - 1])); --i)
      way.insert(way.begin(), withoutLabels(parts[i - 1]));
    // What the device can print before it fails, it does.
    const auto unprinted = llvm::find_if(llvm::reverse(way), prints).base();
    Block trial;
    std::for_each(way.begin(), unprinted, [&](const clang::Stmt* part) { statement(part, trial); });
    if (!anyExpr(trial, std::mem_fn(&Expr::problem))) way.erase(way.begin(), unprinted);
    if (way.empty()) continue;
    for (const clang::Stmt* part : way) failures_[part] = nullptr;
    failures_[way.back()] =
        program_.failure(importer_.endings.describe(*ending, way), importer_.unit->locate(ending->location));
  }
}

bool BodyImporter::addFailure(const clang::Stmt* source, Block& out) {
  Expr* failure = nullptr;
  if (const auto known = failures_.find(source); known != failures_.end()) {
    if (known->second == nullptr) return true;
    failure = program_.add(*known->second);
  } else if (const auto ending = llvm::isa<clang::CompoundStmt, clang::DoStmt>(source)
                                     ? std::nullopt
                                     : importer_.endings.of(source)) {
    failure = program_.failure(importer_.endings.describe(*ending, source),
                               importer_.unit->locate(ending->location));
  }
  if (failure != nullptr) out.emplace_back(program_.evaluate(failure))->location = failure->location;
  return failure != nullptr;
}

Expr* BodyImporter::failure(const Ending& ending, const clang::Expr* source) {
  Expr* failure =
      program_.failure(importer_.endings.describe(ending, source), importer_.unit->locate(ending.location));
  failure->type = importer_.type(source->getType());
  failure->isPlace = source->isGLValue();
  return failure;
}

Expr* BodyImporter::failureOr(const clang::Expr* source) {
  const std::optional<Ending> ending = importer_.endings.of(source);
  return ending ? failure(*ending, source) : expr(source);
}

}  // namespace inlay::frontend
