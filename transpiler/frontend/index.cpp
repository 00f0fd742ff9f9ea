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
      if (!unit_.isLibrary(decl)) index_.otherNames.push_back(pattern);
      for (const clang::Decl* instance : pattern->specializations()) add(instance);
    } else if (const auto* record = dyn_cast<clang::CXXRecordDecl>(decl)) {
      if (!record->isThisDeclarationADefinition() || record->isDependentContext()) return;
      if (unit_.isLibrary(record) && !record->isPolymorphic()) return;
      addNamed(record, index_.classes);
      addAll(record);
    } else if (!unit_.isLibrary(decl)) {
      addUsers(decl);
    } else if (const auto* algorithm = dyn_cast<clang::FunctionTemplateDecl>(decl);
               algorithm != nullptr && isInlays(decl) &&
               isAnnotated(algorithm->getTemplatedDecl(), "entry")) {
      llvm::append_range(index_.algorithms, algorithm->specializations());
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
    } else if (isa<clang::TypedefNameDecl, clang::TypeAliasTemplateDecl, clang::EnumDecl, clang::UsingDecl,
                   clang::NamespaceAliasDecl>(decl) &&
               decl->getDeclContext()->getRedeclContext()->isFileContext()) {
      index_.otherNames.push_back(llvm::cast<clang::NamedDecl>(decl));
      if (const auto* list = dyn_cast<clang::EnumDecl>(decl))
        llvm::append_range(index_.otherNames, list->enumerators());
    } else if (isa<clang::UsingDirectiveDecl>(decl) && decl->getDeclContext()->isNamespace()) {
      index_.otherNames.push_back(llvm::cast<clang::NamespaceDecl>(decl->getDeclContext()));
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

bool anyPart(const clang::Stmt* code, llvm::function_ref<bool(const clang::Stmt*)> test) {
  return code != nullptr && (test(code) || llvm::any_of(code->children(), [&](const clang::Stmt* part) {
                               return anyPart(part, test);
                             }));
}

bool mentionsThis(const clang::Stmt* code) {
  return anyPart(code, [](const clang::Stmt* part) { return isa<clang::CXXThisExpr>(part); });
}

void forEachCode(const Index& index, llvm::function_ref<void(const clang::Stmt*)> visit) {
  const auto visitAny = [&](const clang::Stmt* code) {
    if (code != nullptr) visit(code);
  };
  for (const clang::FunctionDecl* function : index.functions) {
    if (function->doesThisDeclarationHaveABody()) visitAny(function->getBody());
    for (const clang::ParmVarDecl* parameter : function->parameters()) visitAny(parameter->getInit());
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function)) {
      for (const clang::CXXCtorInitializer* init : constructor->inits()) visitAny(init->getInit());
    }
  }
  for (const clang::CXXRecordDecl* record : index.classes) {
    for (const clang::FieldDecl* field : record->fields()) visitAny(field->getInClassInitializer());
  }
  for (const clang::VarDecl* global : index.globals) visitAny(global->getInit());
}

bool mayWrite(const clang::Stmt* code, const clang::ValueDecl* variable) {
  return mayWrite(code, variable->getCanonicalDecl(), false);
}

bool mayWrite(const Index& index, const clang::VarDecl* variable) {
  bool writes = false;
  forEachCode(index, [&](const clang::Stmt* code) { writes = writes || mayWrite(code, variable); });
  return writes;
}

bool isMarkedEntry(const clang::FunctionDecl* decl) {
  return isAnnotated(decl, "entry") && (!decl->isImplicitlyInstantiable() || decl->isReferenced());
}

bool isIntrinsicDeclaration(const clang::Decl* decl) {
  return isAnnotated(decl, "function:") || isAnnotated(decl, "constant:") || isAnnotated(decl, "supplied");
}

bool isInlays(const clang::Decl* decl) {
  const clang::NamespaceDecl* outermost = nullptr;
  for (const clang::DeclContext* scope = decl->getDeclContext(); scope != nullptr;
       scope = scope->getParent()) {
    if (scope->isNamespace()) outermost = llvm::cast<clang::NamespaceDecl>(scope);
  }
  return outermost != nullptr && outermost->getName() == "inlay";
}

std::vector<Annotation> annotations(const clang::Decl* decl, llvm::StringRef prefix) {
  std::vector<Annotation> found;
  for (const auto* attribute : decl->getMostRecentDecl()->specific_attrs<clang::AnnotateAttr>()) {
    llvm::StringRef text = attribute->getAnnotation();
    if (!text.consume_front("inlay:") || !text.consume_front(prefix)) continue;
    found.push_back({text.str(), attribute->getLocation(), {}});
    for (const clang::Expr* argument : attribute->args()) {
      const auto number = argument->isValueDependent()
                              ? std::nullopt
                              : argument->getIntegerConstantExpr(decl->getASTContext());
      found.back().numbers.push_back(number ? number->getExtValue() : 0);
    }
  }
  return found;
}

}  // namespace inlay::frontend
