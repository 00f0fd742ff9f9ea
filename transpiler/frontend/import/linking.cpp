#include "frontend/import/linking.hpp"

#include "support/text.hpp"

namespace inlay::frontend {

using llvm::dyn_cast;
using llvm::isa;

std::vector<Found<clang::NamedDecl>> Importer::twinsOf(const clang::NamedDecl* decl) {
  std::vector<Found<clang::NamedDecl>> twins = {{this, decl}};
  if (linker.importers.size() == 1 || !decl->isExternallyVisible()) return twins;
  const std::string linkName = unit->linkName(decl);
  for (const auto& other : linker.importers) {
    if (other.get() == this) continue;
    for (const auto& [name, candidate] :
         llvm::make_range(other->index.byName.equal_range(decl->getNameAsString()))) {
      if (isa<clang::VarDecl>(candidate) != isa<clang::VarDecl>(decl) ||
          other->unit->linkName(candidate) != linkName)
        continue;
      twins.push_back({other.get(), candidate});
      break;
    }
  }
  std::ranges::sort(twins, {}, [&](const auto& twin) {
    return std::tuple(!twin.importer->unit->hasGlue(), !twin.importer->unit->isListed(),
                      twin.importer != this, twin.importer->unit->index());
  });
  return twins;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it adds a question
void Importer::want(Topic topic, const clang::NamedDecl* decl, bool onlyIfFailed) {
  if (linker.wants == nullptr || !decl->isExternallyVisible()) return;
  (onlyIfFailed ? linker.wants->ifFailed : linker.wants->questions).emplace(topic, unit->linkName(decl));
}

std::vector<Found<clang::FunctionDecl>> overridersOf(Importer& importer, const clang::CXXMethodDecl& method) {
  std::vector<Found<clang::FunctionDecl>> found;
  for (const auto [home, twin] : importer.everywhere(&method)) {
    for (const clang::CXXRecordDecl* record : home->index.classes) {
      const clang::CXXMethodDecl* overrider = twin->getCorrespondingMethodDeclaredInClass(record);
      if (overrider != nullptr && !overrider->isPureVirtual()) found.push_back({home, overrider});
    }
  }
  return found;
}

bool isOnlyDefinition(const clang::Decl* definition) {
  const clang::ASTContext& context = definition->getASTContext();
  if (const auto* function = dyn_cast<clang::FunctionDecl>(definition))
    return context.GetGVALinkageForFunction(function) == clang::GVA_StrongExternal;
  const auto* global = dyn_cast<clang::VarDecl>(definition);
  return global != nullptr && global->isThisDeclarationADefinition() == clang::VarDecl::Definition &&
         context.GetGVALinkageForVariable(global) == clang::GVA_StrongExternal;
}

template <class Declaration>
Definition findDefinition(const std::vector<Found<Declaration>>& declarations) {
  const auto isWeak = [](const Found<clang::ValueDecl>& one) { return one.decl->hasAttr<clang::WeakAttr>(); };
  Definition best;
  for (const auto [importer, twin] : declarations) {
    const Found<clang::ValueDecl> next = {importer, importer->unit->definition(twin)};
    if (importer->unit->hasErrors()) importer->linker.diagnostics.countError();
    if (!next || (best.found && isWeak(next))) continue;
    if (!best.found || isWeak(best.found)) {
      best.found = next;
      if (!isWeak(next) && (!isOnlyDefinition(next.decl) || importer->unit->isListed())) return best;
    } else if (isOnlyDefinition(next.decl)) {
      best.conflict = {importer->locate(next.decl),
                       quote(importer->displayName(next.decl)) + " is defined in two sources",
                       {{best.found.importer->locate(best.found.decl), "the other definition is here"},
                        {{}, "list the source that your program links, so that its definition wins"}}};
    }
  }
  declarations[0].importer->want(Topic::Definitions, declarations[0].decl);
  return best;
}

template Definition findDefinition(const std::vector<Found<clang::FunctionDecl>>&);
template Definition findDefinition(const std::vector<Found<clang::VarDecl>>&);

}  // namespace inlay::frontend
