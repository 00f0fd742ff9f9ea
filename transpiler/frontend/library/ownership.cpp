#include "frontend/library/ownership.hpp"

#include "frontend/library/library.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

/// Pointers convert along a hierarchy, so all that lead into one own or none does.
std::vector<std::string> familyOf(Importer& importer, clang::QualType handle) {
  const clang::QualType element = elementOf(handle).getUnqualifiedType().getCanonicalType();
  std::vector<std::string> names = {importer.spell(element)};
  const clang::CXXRecordDecl* record = element->getAsCXXRecordDecl();
  if (record != nullptr && importer.unit->complete(element)) {
    record->forallBases([&](const clang::CXXRecordDecl* base) {
      names.push_back(importer.spell(tagType(base)));
      return true;
    });
  }
  return names;
}

bool isHandle(LibraryClass kind) {
  return kind == LibraryClass::SmartPointer || kind == LibraryClass::Function;
}

class Search {
 public:
  explicit Search(Linker& linker) : linker_(linker) {}

  void follow(Importer& importer, const clang::FunctionDecl* function) {
    if (function == nullptr || !seen_.insert(function->getCanonicalDecl()).second) return;
    const auto* method = dyn_cast<clang::CXXMethodDecl>(function);
    const LibraryClass kind = method != nullptr ? classify(method->getParent()) : LibraryClass::None;
    if (simpleName(function) == "make_shared" &&
        classify(function->getReturnType()) == LibraryClass::SmartPointer)
      own(importer, function->getReturnType());
    if (isHandle(kind)) return noteUse(importer, *method);
    if (kind == LibraryClass::Stream || kind == LibraryClass::Allocating) return;
    for (const auto [home, twin] : importer.everywhere(function)) {
      if (const auto replacement = home->markings(twin).replacement)
        return follow(*replacement.importer, replacement.decl);
      const clang::FunctionDecl* definition = nullptr;
      visit(*home, twin->getBody(definition));
      if (const auto* constructor = llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(definition)) {
        for (const clang::CXXCtorInitializer* part : constructor->inits()) visit(*home, part->getInit());
      }
    }
    if (method != nullptr && method->isVirtual() && method->getIdentifier() != nullptr)
      followNamesakes(*method);
  }

 private:
  void followNamesakes(const clang::CXXMethodDecl& method) {
    for (const auto& importer : linker_.importers) {
      for (const auto& [name, other] :
           llvm::make_range(importer->index.byName.equal_range(method.getNameAsString()))) {
        if (const auto* overrider = dyn_cast<clang::CXXMethodDecl>(other);
            overrider != nullptr && overrider->isVirtual())
          follow(*importer, overrider);
      }
    }
  }

  void own(Importer& importer, clang::QualType handle) {
    for (std::string& name : familyOf(importer, handle)) linker_.owned.insert(std::move(name));
  }

  /// A constructor, `reset` or an assignment may hand it something that no other handle holds yet.
  void noteUse(Importer& importer, const clang::CXXMethodDecl& method) {
    const bool takes = llvm::isa<clang::CXXConstructorDecl>(method) || simpleName(&method) == "reset" ||
                       method.getOverloadedOperator() == clang::OO_Equal;
    const clang::QualType given = takes && !method.param_empty()
                                      ? method.getParamDecl(0)->getType().getNonReferenceType()
                                      : clang::QualType();
    const LibraryClass kind = classify(method.getParent());
    if (given.isNull() || given->isNullPtrType() || classify(given) == kind ||
        (kind == LibraryClass::SmartPointer && !given->isPointerType()))
      return;
    own(importer, tagType(method.getParent()));
    if (kind == LibraryClass::SmartPointer) return;
    const clang::CXXRecordDecl* functor = given->getAsCXXRecordDecl();
    for (const clang::NamedDecl* call : functor != nullptr ? importer.unit->lookUp(functor, "operator()")
                                                           : std::vector<const clang::NamedDecl*>())
      follow(importer, dyn_cast<clang::FunctionDecl>(call));
  }

  void visit(Importer& importer, const clang::Stmt* code) {
    if (code == nullptr || llvm::isa<clang::CXXThrowExpr>(code)) return;
    const auto* call = dyn_cast<clang::CallExpr>(code);
    // unique_ptr's `reset()` has a null pointer for its default argument.
    if (call != nullptr && call->getDirectCallee() != nullptr &&
        simpleName(call->getDirectCallee()) == "reset" && call->getNumArgs() == 1 &&
        call->getArg(0)->isDefaultArgument() && call->getDirectCallee()->getParent()->isRecord() &&
        isHandle(classify(llvm::cast<clang::CXXRecordDecl>(call->getDirectCallee()->getParent()))))
      return visit(importer, llvm::cast<clang::CXXMemberCallExpr>(call)->getImplicitObjectArgument());
    if (const auto* named = dyn_cast<clang::DeclRefExpr>(code))
      follow(importer, dyn_cast<clang::FunctionDecl>(named->getDecl()));
    if (const auto* member = dyn_cast<clang::MemberExpr>(code))
      follow(importer, dyn_cast<clang::FunctionDecl>(member->getMemberDecl()));
    if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(code))
      follow(importer, construction->getConstructor());
    if (const auto* fallback = dyn_cast<clang::CXXDefaultInitExpr>(code);
        fallback != nullptr && seen_.insert(fallback->getField()).second)
      visit(importer, fallback->getExpr());
    if (const auto* fallback = dyn_cast<clang::CXXDefaultArgExpr>(code);
        fallback != nullptr && seen_.insert(fallback->getParam()).second)
      visit(importer, fallback->getExpr());
    // What a static local holds is the host's business, if it is in an accessor.
    const auto* declaration = dyn_cast<clang::DeclStmt>(code);
    const auto* variable = declaration != nullptr && declaration->isSingleDecl()
                               ? dyn_cast<clang::VarDecl>(declaration->getSingleDecl())
                               : nullptr;
    if (variable != nullptr && variable->isStaticLocal() &&
        llvm::cast<clang::FunctionDecl>(variable->getDeclContext())->param_empty())
      return;
    for (const clang::Stmt* part : code->children()) visit(importer, part);
  }

  Linker& linker_;
  std::set<const clang::Decl*> seen_;
};

}  // namespace

void findOwned(Linker& linker, const std::vector<Found<clang::FunctionDecl>>& entryPoints) {
  Search search(linker);
  for (const auto [importer, entry] : entryPoints) search.follow(*importer, entry);
}

clang::QualType ownerFor(Importer& importer, clang::QualType type) {
  const LibraryClass kind = classify(type);
  if (importer.linker.owned.empty() || !isHandle(kind) ||
      llvm::none_of(familyOf(importer, type),
                    [&](const std::string& name) { return importer.linker.owned.contains(name); }))
    return {};
  const auto* instance = llvm::cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  clang::QualType held = instance->getTemplateArgs()[0].getAsType();
  const bool isUnique = instance->getName() == "unique_ptr";
  if (isUnique) {
    const clang::CXXRecordDecl* deleter = instance->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
    if (deleter == nullptr || !deleter->isInStdNamespace() || simpleName(deleter) != "default_delete")
      return {};
  }
  if (kind == LibraryClass::Function) held = importer.rangeOf("callable", held).withConst();
  const clang::QualType owner = importer.rangeOf(isUnique ? "unique" : "shared", held);
  return importer.unit->complete(owner) ? owner : clang::QualType();
}

}  // namespace inlay::frontend
