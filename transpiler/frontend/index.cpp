#include "frontend/index.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

class Indexer {
 public:
  explicit Indexer(const Unit& unit) : unit_(unit) {}

  void addAll(const clang::DeclContext* scope) {
    for (const clang::Decl* decl : scope->decls()) add(decl);
  }
  Index take() { return std::move(index_); }

 private:
  void add(const clang::Decl* decl) {
    if (decl->isInvalidDecl() || !seen_.insert(decl).second) return;
    if (const auto* scope = dyn_cast<clang::NamespaceDecl>(decl)) {
      const bool isStandard = scope->isStdNamespace() || scope->getName().starts_with("__");
      if (!isStandard || !unit_.isLibrary(decl)) addAll(scope);
    } else if (isa<clang::LinkageSpecDecl>(decl)) {
      addAll(llvm::cast<clang::DeclContext>(decl));
    } else if (const auto* pattern = dyn_cast<clang::ClassTemplateDecl>(decl)) {
      for (const clang::Decl* instance : pattern->specializations()) add(instance);
    } else if (const auto* record = dyn_cast<clang::CXXRecordDecl>(decl)) {
      if (!record->isThisDeclarationADefinition() || record->isDependentContext()) return;
      if (unit_.isLibrary(record) && !record->isPolymorphic()) return;
      addNamed(record, index_.classes);
      addAll(record);
    } else if (!unit_.isLibrary(decl)) {
      addUsers(decl);
    }
  }

  void addUsers(const clang::Decl* decl) {
    if (const auto* friendship = dyn_cast<clang::FriendDecl>(decl)) {
      if (friendship->getFriendDecl() != nullptr) add(friendship->getFriendDecl());
    } else if (const auto* pattern = dyn_cast<clang::FunctionTemplateDecl>(decl)) {
      index_.templates.push_back(pattern->getTemplatedDecl());
      for (const clang::Decl* instance : pattern->specializations()) add(instance);
    } else if (const auto* function = dyn_cast<clang::FunctionDecl>(decl)) {
      if (function->isDependentContext() || isa<clang::CXXDeductionGuideDecl>(function)) return;
      addNamed(function, index_.functions);
      addAll(function);
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(decl)) {
      if (variable->hasGlobalStorage() && !variable->isTemplated()) addNamed(variable, index_.globals);
    }
  }

  template <class Declaration>
  void addNamed(const Declaration* decl, std::vector<const Declaration*>& list) {
    list.push_back(decl);
    index_.byName.emplace(decl->getNameAsString(), decl);
  }

  const Unit& unit_;
  Index index_;
  llvm::DenseSet<const clang::Decl*> seen_;
};

bool isReadOnly(clang::QualType type) {
  return type->isReferenceType() || type->isPointerType() ? type->getPointeeType().isConstQualified() : true;
}

/// `isRead` says that whatever place or address `stmt` yields is only read.
bool mayWrite(const clang::Stmt* stmt, const clang::Decl* variable, bool isRead) {
  if (stmt == nullptr || isa<clang::UnaryExprOrTypeTraitExpr>(stmt)) return false;
  const auto* reference = dyn_cast<clang::DeclRefExpr>(stmt);
  const auto* member = dyn_cast<clang::MemberExpr>(stmt);
  const clang::Decl* named = reference ? reference->getDecl() : member ? member->getMemberDecl() : nullptr;
  if (named != nullptr && named->getCanonicalDecl() == variable) return !isRead;

  if (const auto* loop = dyn_cast<clang::CXXForRangeStmt>(stmt)) {
    return mayWrite(loop->getInit(), variable, false) || mayWrite(loop->getBody(), variable, false) ||
           mayWrite(loop->getRangeInit(), variable, isReadOnly(loop->getLoopVariable()->getType()));
  }
  if (const auto* cast = dyn_cast<clang::ImplicitCastExpr>(stmt)) {
    const clang::QualType type = cast->getType();
    const bool addsConst =
        cast->isGLValue() ? type.isConstQualified() : type->isPointerType() && isReadOnly(type);
    isRead = isRead || addsConst || cast->getCastKind() == clang::CK_LValueToRValue;
  } else if (!isa<clang::ParenExpr, clang::ArraySubscriptExpr, clang::MemberExpr>(stmt)) {
    isRead = false;
  }
  return llvm::any_of(stmt->children(),
                      [&](const clang::Stmt* child) { return mayWrite(child, variable, isRead); });
}

}  // namespace

Index buildIndex(const Unit& unit) {
  Indexer indexer(unit);
  indexer.addAll(unit.context().getTranslationUnitDecl());
  return indexer.take();
}

bool mayWrite(const Index& index, const clang::VarDecl* variable) {
  const auto writes = [&](const clang::Stmt* stmt) {
    return mayWrite(stmt, variable->getCanonicalDecl(), false);
  };
  const auto functionWrites = [&](const clang::FunctionDecl* function) {
    const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function);
    return (function->doesThisDeclarationHaveABody() && writes(function->getBody())) ||
           llvm::any_of(function->parameters(),
                        [&](const auto* parameter) { return writes(parameter->getInit()); }) ||
           (constructor != nullptr &&
            llvm::any_of(constructor->inits(), [&](const auto* init) { return writes(init->getInit()); }));
  };
  const auto classWrites = [&](const clang::CXXRecordDecl* record) {
    return llvm::any_of(record->fields(),
                        [&](const auto* field) { return writes(field->getInClassInitializer()); });
  };
  return llvm::any_of(index.functions, functionWrites) || llvm::any_of(index.classes, classWrites) ||
         llvm::any_of(index.globals, [&](const clang::VarDecl* global) { return writes(global->getInit()); });
}

std::vector<Annotation> annotations(const clang::Decl* decl, llvm::StringRef prefix) {
  std::vector<Annotation> found;
  for (const auto* attribute : decl->getMostRecentDecl()->specific_attrs<clang::AnnotateAttr>()) {
    llvm::StringRef text = attribute->getAnnotation();
    if (text.consume_front("inlay:") && text.consume_front(prefix))
      found.push_back({text.str(), attribute->getLocation()});
  }
  return found;
}

}  // namespace inlay::frontend
