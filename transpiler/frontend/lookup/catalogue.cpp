#include "frontend/lookup/catalogue.hpp"

#include "support/text.hpp"

namespace inlay::frontend {
namespace {

std::string parametersOf(const clang::FunctionDecl* decl) {
  clang::PrintingPolicy policy = decl->getASTContext().getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  std::vector<std::string> parameters;
  for (const clang::ParmVarDecl* parameter : decl->parameters()) {
    llvm::raw_string_ostream out(parameters.emplace_back());
    parameter->getType().print(out, policy, parameter->getName());
  }
  return "(" + join(parameters) + ")";
}

}  // namespace

std::vector<EntryDeclaration> entryDeclarations(Linker& linker, const std::vector<Function*>& entryPoints) {
  std::vector<EntryDeclaration> found;
  std::set<std::string> patterns;  // by place, since each source has its own declaration
  const auto isNew = [&](Importer& importer, const clang::Decl* pattern) {
    const Location location = importer.locate(pattern->getCanonicalDecl());
    return patterns.insert(location.brief() + ":" + std::to_string(location.column)).second;
  };
  for (const Function* entry : entryPoints) {
    const auto [importer, decl] = linker.functionDecls.at(entry);
    found.push_back(
        {entry->displayName, entry->role == Role::Algorithm ? "" : parametersOf(decl), entry->location});
    if (const clang::FunctionDecl* pattern = decl->getTemplateInstantiationPattern(false))
      isNew(*importer, pattern);
  }
  for (const auto& importer : linker.importers) {
    for (const clang::FunctionDecl* pattern : importer->index.templates) {
      if (isAnnotated(pattern, "entry") && isNew(*importer, pattern))
        found.push_back(
            {importer->displayName(pattern), parametersOf(pattern), importer->locate(pattern), true});
    }
  }
  return found;
}

std::string nameInConfig(Linker& linker, const Function& function) {
  const auto [importer, decl] = linker.functionDecls.at(&function);
  if (function.displayName == "lambda" || decl->isFunctionTemplateSpecialization() ||
      importer->unit->lookUp(decl->getDeclContext()->getRedeclContext(), decl->getNameAsString()).size() < 2)
    return function.displayName;
  std::vector<std::string> types;
  for (const clang::ParmVarDecl* parameter : decl->parameters())
    types.push_back(importer->spell(parameter->getType()));
  return function.displayName + "(" + join(types) + ")";
}

std::vector<Record*> polymorphicClasses(Linker& linker) {
  llvm::SetVector<Record*> found;
  for (const auto& importer : linker.importers) {
    for (const clang::CXXRecordDecl* decl : importer->index.classes) {
      if (!decl->isPolymorphic() || importer->unit->isLibrary(decl)) continue;
      Record* record = importer->record(decl);
      for (Record* ancestor : llvm::reverse(record->ancestors)) {
        if (ancestor->isPolymorphic) found.insert(ancestor);
      }
      found.insert(record);
    }
  }
  return {found.begin(), found.end()};
}

std::vector<const Type*> typesOfGlobals(Linker& linker) {
  llvm::SetVector<const Type*> found;
  for (const auto& importer : linker.importers) {
    for (const clang::VarDecl* decl : importer->index.globals) {
      if ((decl->isReferenced() || decl->hasInit()) && !decl->isConstexpr())
        found.insert(importer->type(decl->getType()));
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace inlay::frontend
