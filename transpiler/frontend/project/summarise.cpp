#include "frontend/project/summarise.hpp"

#include <llvm/Support/Path.h>

#include <iostream>

#include "frontend/host/stores.hpp"
#include "frontend/import/linking.hpp"
#include "frontend/import/start_up.hpp"

namespace inlay::frontend {
namespace {

class Summariser {
 public:
  explicit Summariser(Importer& importer)
      : importer_(importer), unit_(importer.unit), index_(importer.index) {}

  Summary take() {
    llvm::for_each(index_.functions, [&](const auto* decl) { addFunction(decl); });
    llvm::for_each(index_.classes, [&](const auto* decl) { addClass(decl); });
    llvm::for_each(index_.globals, [&](const auto* decl) { addGlobal(decl); });
    for (const clang::FunctionDecl* pattern : index_.templates) {
      if (isAnnotated(pattern, "entry")) offer(Topic::EntryPoints, placeOf(pattern), false);
      addName(pattern, placeOf(pattern), false);
    }
    for (const clang::NamedDecl* decl : index_.otherNames) addName(decl, placeOf(decl), false);
    for (const clang::FieldDecl* field : writtenFromOutside(index_)) {
      if (!unit_->isLibrary(field))
        offer({Topic::Writes, identityOf(field->getParent())}, field->getName(), false);
    }
    // Each source's glue identifies its own lambdas.
    if (llvm::any_of(index_.algorithms, std::mem_fn(&clang::Decl::isReferenced)))
      offer(Topic::EntryPoints, unit_->path(), true);
    for (const clang::FunctionDecl* target : importer_.pointedFunctions())
      addCallable(importer_.signatureOf(target->getType()), target);
    for (const clang::QualType function : importer_.functionTypes()) {
      for (const clang::NamedDecl* target : importer_.targetsOf(function))
        addCallable(importer_.spell(function), target);
    }
    for (auto& [path, text] : unit_->filesRead()) {
      summary_.files.push_back(std::move(path));
      summary_.contents.push_back(llvm::xxh3_64bits(text));
    }
    std::ranges::sort(summary_.offers, {}, [](Offer one) { return std::pair(one.question, +one.answer); });
    summary_.offers.erase(std::ranges::unique(summary_.offers).begin(), summary_.offers.end());
    return std::move(summary_);
  }

 private:
  void offer(Question question, llvm::StringRef answer, bool isHome) {
    summary_.offers.push_back({question.hash, llvm::xxh3_64bits(answer) >> 1, isHome});
  }

  bool isInMainFile(const clang::Decl* decl) const {
    return importer_.context().getSourceManager().isInMainFile(decl->getLocation());
  }

  /// For what has no link name.
  std::string placeOf(const clang::NamedDecl* decl) const {
    const clang::SourceManager& sources = importer_.context().getSourceManager();
    const clang::PresumedLoc place = sources.getPresumedLoc(decl->getLocation());
    return decl->getQualifiedNameAsString() +
           (place.isValid()
                ? llvm::sys::path::filename(place.getFilename()).str() + std::to_string(place.getLine())
                : "");
  }

  /// The same in two sources only for one entity.
  std::string identityOf(const clang::NamedDecl* decl) const {
    return (decl->isExternallyVisible() ? "" : unit_->path()) + unit_->linkName(decl);
  }

  void addName(const clang::NamedDecl* decl, const std::string& identity, bool isHome) {
    if (decl->getIdentifier() == nullptr || llvm::isa<clang::CXXMethodDecl>(decl)) return;
    const std::string whole = importer_.qualifiedName(decl);
    offer({Topic::SimpleNames, decl->getName()}, identity, isHome);
    offer({Topic::QualifiedNames, whole}, identity, isHome);
    if (isHome) summary_.names.push_back(whole);
  }

  /// Returns its identity.
  std::string addLinked(const clang::NamedDecl* decl, const clang::Decl* definition, bool isHome) {
    std::string identity = identityOf(decl);
    addName(decl, identity, isHome);
    if (!decl->isExternallyVisible()) return identity;
    offer({Topic::Declarations, identity}, "", isHome);
    if (definition != nullptr)
      offer({Topic::Definitions, identity}, isOnlyDefinition(definition) ? unit_->path() : "", isHome);
    return identity;
  }

  void addFunction(const clang::FunctionDecl* decl) {
    const clang::FunctionDecl* pattern = decl->getTemplateInstantiationPattern();
    const bool hasBody = decl->isDefined() || (pattern != nullptr && pattern->isDefined());
    const clang::FunctionDecl* definition = decl->isDefined() ? decl->getDefinition() : decl;
    const bool isHome = hasBody && isInMainFile(definition);
    const std::string identity = addLinked(decl, hasBody ? definition : nullptr, isHome);
    if (isMarkedEntry(decl)) offer(Topic::EntryPoints, identity, isHome);
    if (!isIntrinsicDeclaration(decl)) return;
    offer({Topic::Definitions, identity}, "", false);
    if (!hasBody && decl->isReferenced())
      offer(Topic::StandIns, decl->isInlined() ? unit_->path() : identity, false);
  }

  void addClass(const clang::CXXRecordDecl* decl) {
    const bool isHome = isInMainFile(decl) || llvm::any_of(decl->methods(), [&](const auto* method) {
                          return method->isDefined() && isInMainFile(method->getDefinition());
                        });
    const std::string identity = addLinked(decl, decl, isHome);
    if (!decl->isPolymorphic()) return;
    if (!unit_->isLibrary(decl)) offer(Topic::Bindables, identity, isHome);
    if (decl->isAbstract()) return;
    decl->forallBases([&](const clang::CXXRecordDecl* base) {
      offer({Topic::Implementations, identityOf(base)}, identity, isHome);
      return true;
    });
  }

  void addGlobal(const clang::VarDecl* decl) {
    const clang::VarDecl* definition = nullptr;
    if (decl->getAnyInitializer(definition) == nullptr) definition = decl->getDefinition();
    const std::string identity =
        addLinked(decl, definition, definition != nullptr && isInMainFile(definition));
    if (isIntrinsicDeclaration(decl)) offer({Topic::Definitions, identity}, "", false);
    if (!decl->isExternallyVisible() || !decl->isReferenced() || decl->isConstexpr()) return;
    if (mayWrite(index_, decl)) offer({Topic::Writes, identity}, "", false);
    if (takesAddress(index_, decl)) offer({Topic::Addresses, identity}, "", false);
  }

  void addCallable(const std::string& type, const clang::NamedDecl* target) {
    offer({Topic::Callables, type}, identityOf(target), isInMainFile(target));
    offer(Topic::Bindables, type + identityOf(target), isInMainFile(target));
  }

  Importer& importer_;
  Unit* unit_;
  const Index& index_;
  Summary summary_;
};

}  // namespace

Summary summarise(Unit& unit, const Index& index) {
  Program program;
  Diagnostics diagnostics(std::cerr);
  Linker linker{program, diagnostics};
  Importer importer(linker, unit, index);
  // Clang reports a name that it cannot mangle, though no kernel may need it.
  unit.context().getDiagnostics().setSuppressAllDiagnostics(true);
  Summary summary = Summariser(importer).take();
  unit.context().getDiagnostics().setSuppressAllDiagnostics(false);
  return summary;
}

}  // namespace inlay::frontend
