#include "frontend/import/endings.hpp"

#include "frontend/import/importer.hpp"
#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

bool isUnevaluated(const clang::Stmt* code) {
  return isa<clang::LambdaExpr, clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::CXXTypeidExpr,
             clang::ChooseExpr, clang::GenericSelectionExpr>(code);
}

bool mayJump(const clang::Stmt* code, bool isInLoop, bool isInSwitch,
             llvm::function_ref<bool(const clang::Stmt*)> ends) {
  if (code == nullptr || isUnevaluated(code)) return false;
  if (isa<clang::ReturnStmt, clang::GotoStmt, clang::IndirectGotoStmt, clang::LabelStmt>(code) ||
      ends(code) || (isa<clang::ContinueStmt>(code) && !isInLoop) ||
      (isa<clang::BreakStmt>(code) && !isInLoop && !isInSwitch) ||
      (isa<clang::SwitchCase>(code) && !isInSwitch))
    return true;
  isInLoop |= isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(code);
  isInSwitch |= isa<clang::SwitchStmt>(code);
  return llvm::any_of(code->children(),
                      [&](const clang::Stmt* part) { return mayJump(part, isInLoop, isInSwitch, ends); });
}

/// What the name of a function without a body says went wrong.
std::string reasonIn(llvm::StringRef name) {
  name.consume_front("__builtin_");
  if (name.consume_front("__throw_")) return "threw 'std::" + name.split("_fmt").first.str() + "'";
  if (name == "key_missing") return "a key is not in the map, and the device cannot insert it";
  return name == "index_out_of_range" ? "threw 'std::out_of_range'" : "called " + quote(name);
}

}  // namespace

bool Endings::isStraight(const clang::Stmt* code) {
  return !mayJump(code, false, false, [&](const clang::Stmt* part) { return ofNode(part).has_value(); });
}

std::optional<Ending> Endings::ofCall(const clang::FunctionDecl* callee, clang::SourceLocation location) {
  if (callee == nullptr) return std::nullopt;
  const auto [entry, isNew] = functions_.try_emplace(callee->getCanonicalDecl());
  std::optional<Ending>& known = entry->second;
  if (isNew) {
    const llvm::StringRef name = simpleName(callee);
    const std::string shown = name.empty() ? importer_.displayName(callee) : name.str();
    std::optional<Ending> found;
    if (callee->isNoReturn()) found = {reasonIn(shown), {}};
    bool isMarked = false;
    bool hasBody = false;
    for (const auto [home, twin] : importer_.everywhere(callee)) {
      const Configured marked = home->markings(twin);
      isMarked |= marked.intrinsic || marked.replacement;
      hasBody |= twin->isDefined() || twin->isImplicitlyInstantiable();
      const clang::Stmt* body = name.starts_with("__throw_") ? nullptr : twin->getBody();
      const std::optional<Ending> inner = home->endings.of(body);
      if (!inner) continue;
      const Location place = home->unit->locate(inner->location);
      const std::string why = home->endings.describe(*inner, body);
      found = {
          place.inUserCode() ? "called " + quote(shown) + ", which at " + place.brief() + " " + why : why,
          {}};
    }
    if (!isMarked) known = found;
    if (!isMarked && !hasBody) importer_.want(Topic::Definitions, callee);
  }
  // The user's own line says more than a library's call of it.
  if (!known || (!importer_.unit->isLibrary(callee) && !callee->isNoReturn() &&
                 !importer_.unit->locate(location).inUserCode()))
    return std::nullopt;
  return Ending{known->why, location};
}

std::optional<Ending> Endings::ofNode(const clang::Stmt* code) {
  if (const auto* exception = dyn_cast<clang::CXXThrowExpr>(code)) {
    const clang::Expr* thrown = exception->getSubExpr();
    return Ending{"threw " + (thrown != nullptr ? quote(importer_.spell(thrown->getType())) : "an exception"),
                  exception->getExprLoc()};
  }
  if (const auto* temporary = dyn_cast<clang::CXXBindTemporaryExpr>(code))
    return ofCall(temporary->getTemporary()->getDestructor(), temporary->getExprLoc());
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(code))
    return ofCall(construction->getConstructor(), construction->getExprLoc());
  if (const auto* declaration = dyn_cast<clang::DeclStmt>(code);
      declaration != nullptr && declaration->isSingleDecl()) {
    const auto* variable = dyn_cast<clang::VarDecl>(declaration->getSingleDecl());
    const clang::CXXRecordDecl* record = variable != nullptr && variable->hasLocalStorage()
                                             ? variable->getType()->getAsCXXRecordDecl()
                                             : nullptr;
    return record != nullptr ? ofCall(record->getDestructor(), variable->getLocation()) : std::nullopt;
  }
  const auto* call = dyn_cast<clang::CallExpr>(code);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  if (callee == nullptr || (method != nullptr && method->isVirtual() && !method->isNoReturn()))
    return std::nullopt;
  std::optional<Ending> ending = ofCall(callee, call->getExprLoc());
  const auto* test = ending && simpleName(callee) == "__assert_fail"
                         ? dyn_cast<clang::StringLiteral>(call->getArg(0)->IgnoreParenImpCasts())
                         : nullptr;
  return test != nullptr ? Ending{"assertion " + quote(test->getBytes()) + " failed", ending->location, true}
                         : ending;
}

std::optional<Ending> Endings::ofSequence(const clang::CompoundStmt& sequence) {
  for (const clang::Stmt* const& part : sequence.body()) {
    std::optional<Ending> ending = of(part);
    if (!ending) continue;
    // Another failure on the way would be the one to name.
    const auto isStraightPart = [&](const clang::Stmt* earlier) { return isStraight(earlier); };
    return std::all_of(sequence.body_begin(), llvm::find(sequence.body(), part), isStraightPart)
               ? ending
               : std::nullopt;
  }
  return std::nullopt;
}

std::optional<Ending> Endings::of(const clang::Stmt* code) {
  if (code == nullptr || isUnevaluated(code)) return std::nullopt;
  if (const auto* sequence = dyn_cast<clang::CompoundStmt>(code)) return ofSequence(*sequence);
  if (const auto* loop = dyn_cast<clang::DoStmt>(code)) return of(loop->getBody());
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(code)) return of(choice->getCond());
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(code); binary != nullptr && binary->isLogicalOp())
    return of(binary->getLHS());
  if (!isa<clang::Expr, clang::ReturnStmt, clang::DeclStmt>(code)) return std::nullopt;
  if (std::optional<Ending> own = ofNode(code)) return own;
  for (const clang::Stmt* part : code->children()) {
    if (std::optional<Ending> ending = of(part)) return ending;
  }
  return std::nullopt;
}

void Endings::findLiterals(const clang::Stmt* code, std::vector<std::string>& found) const {
  if (code == nullptr || isa<clang::PredefinedExpr>(code)) return;
  for (const clang::Stmt* part : code->children()) findLiterals(part, found);
  const auto* literal = dyn_cast<clang::StringLiteral>(code);
  if (literal == nullptr || literal->getCharByteWidth() != 1) return;
  // The path that __FILE__ gives would differ from one checkout to the next.
  const clang::PresumedLoc place =
      importer_.context().getSourceManager().getPresumedLoc(literal->getBeginLoc());
  const llvm::StringRef text = literal->getBytes().trim();
  if (!text.empty() && (place.isInvalid() || !text.contains(place.getFilename())))
    found.push_back(commentText(text));
}

std::string Endings::describe(const Ending& ending, llvm::ArrayRef<const clang::Stmt*> code) const {
  std::vector<std::string> literals;
  for (const clang::Stmt* part : code) {
    if (!ending.hasMessage && importer_.unit->locate(part->getBeginLoc()).inUserCode())
      findLiterals(part, literals);
  }
  return ending.why + (literals.empty() ? "" : ": " + join(literals, " ... "));
}

}  // namespace inlay::frontend
