#include "frontend/library/algorithms.hpp"

#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

clang::QualType operationOf(const clang::FunctionDecl* decl) {
  return decl->getTemplateSpecializationArgs()->asArray().back().getAsType();
}

const clang::CXXRecordDecl* closureOf(const clang::FunctionDecl* decl) {
  const clang::CXXRecordDecl* record = operationOf(decl)->getAsCXXRecordDecl();
  return record != nullptr && record->isLambda() ? record : nullptr;
}

/// The functor, or the function or variable that a lambda is in.
std::string hintFor(Importer& importer, const clang::CXXRecordDecl* operation) {
  if (operation == nullptr) return "function";
  if (!operation->isLambda()) return importer.identifier(operation, "functor");
  for (const clang::DeclContext* scope = operation->getParent(); scope != nullptr;
       scope = scope->getParent()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(scope);
    if (function != nullptr && !simpleName(function).empty())
      return "in_" + importer.identifier(function, "function");
  }
  return "lambda";
}

/// Why the host cannot hand this lambda over, if it cannot.
std::string obstacle(Importer& importer, const clang::CXXRecordDecl* closure) {
  const bool captures = closure->capture_size() != 0;
  if (captures && !importer.survey().operations.contains(closure))
    return "a lambda with captures must be written as the argument";
  if (!Lambdas::canPassCaptures(closure)) return "this lambda captures a pack or a reference to a function";
  if (importer.lambdas.isInCaptures(closure))
    return "it is written among the captures of another; compute that value first";
  if (!importer.lambdas.identityOf(closure).empty()) return "";
  const clang::SourceManager& sources = importer.context().getSourceManager();
  if (!importer.unit->hasGlue() ||
      !sources.isWrittenInMainFile(sources.getSpellingLoc(closure->getLocation())) ||
      sources.isMacroBodyExpansion(closure->getLocation()))
    return "a lambda must be written in a listed source, not in a header or a macro";
  return "the host cannot tell the instances of this lambda apart by their template arguments";
}

}  // namespace

std::string algorithmIdentity(Importer& importer, const clang::FunctionDecl* decl) {
  const clang::CXXRecordDecl* closure = closureOf(decl);
  if (closure != nullptr && importer.survey().operations.contains(closure))
    return importer.lambdas.identityOf(closure);
  const std::string arguments = importer.lambdas.identityOf(decl->getTemplateSpecializationArgs()->asArray());
  return arguments.empty() ? "" : decl->getNameAsString() + arguments;
}

std::vector<Function*> importAlgorithms(Importer& importer) {
  std::vector<Function*> entries;
  std::set<std::string> identities;
  for (const clang::FunctionDecl* decl : importer.index.algorithms) {
    if (!decl->isReferenced()) continue;
    const std::string algorithm = decl->getName() == "reduce" ? "reduce" : "map";
    const clang::CXXRecordDecl* closure = closureOf(decl);
    const clang::SourceLocation call =
        importer.survey().algorithmCalls.lookup(operationOf(decl).getCanonicalType().getTypePtr());
    const Location location = importer.unit->locate(call.isValid() ? call : decl->getPointOfInstantiation());
    if (const std::string why = closure != nullptr ? obstacle(importer, closure) : ""; !why.empty()) {
      importer.linker.diagnostics.error(
          {location,
           "inlay::" + algorithm + " cannot take this lambda: " + why,
           {{importer.locate(closure), "the lambda is here"},
            {{}, "use a named functor, a struct with members and an operator(), which works everywhere"}}});
      continue;
    }
    if (closure != nullptr && !identities.insert(algorithmIdentity(importer, decl)).second) continue;
    Function* entry = entries.emplace_back(importer.function(decl));
    if (entry->isDefined) continue;
    importer.define(*entry, decl);
    entry->name = entry->displayName =
        algorithm + "_" + hintFor(importer, operationOf(decl)->getAsCXXRecordDecl());
    entry->location = location;
    if (closure != nullptr) importer.record(closure)->nameHint = entry->name;
  }
  return entries;
}

}  // namespace inlay::frontend
