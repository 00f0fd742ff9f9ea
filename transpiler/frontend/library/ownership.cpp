#include "frontend/library/ownership.hpp"

#include "frontend/library/fixed_containers.hpp"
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

/// Making, copying and destroying one has no effect that other code could see.
bool isInert(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || (record->hasDefinition() && record->isTriviallyCopyable())) return true;
  const LibraryClass kind = classify(record);
  if (kind == LibraryClass::Vector || hasNodes(kind)) return isInert(elementOf(type));
  if (!record->isInStdNamespace()) return false;
  if (simpleName(record) != "pair")
    return llvm::is_contained({"basic_string", "weak_ptr"}, simpleName(record));
  return record->hasDefinition() &&
         llvm::all_of(record->fields(), [](const auto* field) { return isInert(field->getType()); });
}

std::string keyOf(Importer& importer, const clang::FieldDecl* member) {
  return importer.unit->linkName(member->getParent()) + "." + std::to_string(member->getFieldIndex());
}

/// Containers of elements with one key may be one class on the device.
std::string elementKey(Importer& importer, clang::QualType element) {
  const clang::CXXRecordDecl* record = element->getAsCXXRecordDecl();
  if (record != nullptr) return importer.unit->linkName(record);
  return (element->isFloatingType() ? "float" : "") +
         std::to_string(element->isIncompleteType() ? 0 : importer.context().getTypeSize(element));
}

bool mayReshape(const clang::CXXMethodDecl& method) {
  return !method.isConst() && !method.isStatic() && !llvm::isa<clang::CXXDestructorDecl>(method) &&
         method.getOverloadedOperator() != clang::OO_Subscript &&
         !llvm::is_contained({"at", "back", "begin", "data", "end", "front", "rbegin", "rend", "_M_base"},
                             simpleName(&method));
}

/// The member that this names, as it is or to move from it.
const clang::MemberExpr* memberIn(const clang::Expr* operand) {
  operand = operand->IgnoreParenCasts();
  const auto* call = dyn_cast<clang::CallExpr>(operand);
  return call != nullptr && call->isCallToStdMove() ? memberIn(call->getArg(0))
                                                    : dyn_cast<clang::MemberExpr>(operand);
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
    if ((kind == LibraryClass::Vector || hasNodes(kind) || kind == LibraryClass::SmartPointer) &&
        mayReshape(*method)) {
      linker_.reshaped.insert(elementKey(importer, elementOf(tagType(method->getParent()))));
      if (kind == LibraryClass::Hashed)
        linker_.reshaped.insert(elementKey(importer, importer.context().UnsignedIntTy));
    }
    if (isHandle(kind)) return noteUse(importer, *method);
    if (kind == LibraryClass::Stream || kind == LibraryClass::HostOnly) return;
    for (const auto [home, twin] : importer.everywhere(function)) {
      if (const auto replacement = home->markings(twin).replacement)
        return follow(*replacement.importer, replacement.decl);
      const clang::FunctionDecl* definition = nullptr;
      visit(*home, twin->getBody(definition));
      if (const auto* constructor = llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(definition)) {
        for (const clang::CXXCtorInitializer* part : constructor->inits()) visitInitializer(*home, *part);
      }
    }
    if (method != nullptr && method->isVirtual() && method->getIdentifier() != nullptr)
      followNamesakes(*method);
  }

  void finish() {
    for (const auto [importer, decl] : fixed_) {
      if (isHandle(classify(decl->getType())) && mayChangeOwner(*importer, decl->getType()))
        own(*importer, decl->getType());
    }
    std::ranges::set_difference(made_, named_, std::inserter(linker_.unread, linker_.unread.end()));
  }

 private:
  void noteMade(Importer& importer, const clang::FieldDecl* member) {
    const clang::CXXRecordDecl* record = member->getType()->getAsCXXRecordDecl();
    if (record != nullptr && !record->isTriviallyCopyable() && classify(record) != LibraryClass::Vector &&
        isInert(member->getType()) && !member->getParent()->isUnion() && !importer.unit->isLibrary(member))
      made_.insert(keyOf(importer, member));
  }

  void visitInitializer(Importer& importer, const clang::CXXCtorInitializer& part) {
    if (part.isMemberInitializer()) noteMade(importer, part.getMember());
    const auto* copy = dyn_cast<clang::CXXConstructExpr>(part.getInit()->IgnoreImplicit());
    const clang::MemberExpr* from =
        copy != nullptr && copy->getNumArgs() == 1 ? memberIn(copy->getArg(0)) : nullptr;
    const bool copiesItself = from != nullptr && from->getMemberDecl() == part.getMember();
    if (copiesItself) follow(importer, copy->getConstructor());
    visit(importer, copiesItself ? from->getBase() : part.getInit());
  }

  void followNamesakes(const clang::CXXMethodDecl& method) {
    if (!virtualNames_.insert(method.getNameAsString()).second) return;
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

  /// A copy of a std::function is also one of those that its target holds.
  void noteCopy(const std::string& function) {
    if (!linker_.copiedFunctions.insert(function).second) return;
    for (const std::string& inner : heldFunctions_[function]) noteCopy(inner);
  }

  void noteHeld(Importer& importer, const std::string& function, clang::QualType part, int depth = 0) {
    const clang::CXXRecordDecl* record = part->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition() || depth > 8) return;
    const LibraryClass kind = classify(record);
    if (kind == LibraryClass::Vector || hasNodes(kind))
      return noteHeld(importer, function, elementOf(tagType(record)), depth + 1);
    if (kind == LibraryClass::Function) {
      heldFunctions_[function].insert(importer.spell(tagType(record)));
      if (linker_.copiedFunctions.contains(function)) noteCopy(importer.spell(tagType(record)));
      return;
    }
    for (const clang::CXXBaseSpecifier& base : record->bases())
      noteHeld(importer, function, base.getType(), depth);
    for (const clang::FieldDecl* field : record->fields())
      noteHeld(importer, function, field->getType(), depth);
  }

  /// A constructor, `reset` or an assignment may hand it something that no other handle holds yet.
  void noteUse(Importer& importer, const clang::CXXMethodDecl& method) {
    const bool takes = llvm::isa<clang::CXXConstructorDecl>(method) || simpleName(&method) == "reset" ||
                       method.getOverloadedOperator() == clang::OO_Equal;
    const clang::QualType given = takes && !method.param_empty()
                                      ? method.getParamDecl(0)->getType().getNonReferenceType()
                                      : clang::QualType();
    const LibraryClass kind = classify(method.getParent());
    if (!given.isNull() && kind == LibraryClass::Function && classify(given) == kind &&
        method.getParamDecl(0)->getType()->isLValueReferenceType())
      noteCopy(importer.spell(tagType(method.getParent())));
    if (given.isNull() || given->isNullPtrType() || classify(given) == kind ||
        (kind == LibraryClass::SmartPointer && !given->isPointerType()))
      return;
    own(importer, tagType(method.getParent()));
    if (kind == LibraryClass::SmartPointer) return;
    noteHeld(importer, importer.spell(tagType(method.getParent())), given);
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
    if (const auto [target, from] = copiedMember(code); target != nullptr) {
      noteMade(importer, llvm::cast<clang::FieldDecl>(target->getMemberDecl()));
      follow(importer, call->getDirectCallee());
      visit(importer, target->getBase());
      return visit(importer, from->getBase());
    }
    if (const auto* member = dyn_cast<clang::MemberExpr>(code)) {
      follow(importer, dyn_cast<clang::FunctionDecl>(member->getMemberDecl()));
      if (const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
          field != nullptr && field->getType()->isRecordType())
        named_.insert(keyOf(importer, field));
    }
    if (const auto* bindings = dyn_cast<clang::DeclRefExpr>(code);
        bindings != nullptr && llvm::isa<clang::BindingDecl>(bindings->getDecl()))
      visit(importer, llvm::cast<clang::BindingDecl>(bindings->getDecl())->getBinding());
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
    if (const auto fixed = variable != nullptr ? asFixedContainer(variable) : std::nullopt) {
      fixed_.push_back({&importer, variable});
      for (const clang::Expr* value : fixed->values) visit(importer, value);
      return;
    }
    if (declaration != nullptr && variable == nullptr) {
      for (clang::Decl* one : declaration->decls()) {
        const clang::DeclStmt alone(clang::DeclGroupRef(one), {}, {});
        if (llvm::isa<clang::VarDecl>(one)) visit(importer, &alone);
      }
      return;
    }
    for (const clang::Stmt* part : code->children()) visit(importer, part);
  }

  Linker& linker_;
  std::map<std::string, std::set<std::string>> heldFunctions_;
  std::set<const clang::Decl*> seen_;
  std::set<std::string> virtualNames_;
  std::vector<Found<clang::VarDecl>> fixed_;
  // Members, by their keys.
  std::set<std::string> made_;
  std::set<std::string> named_;
};

}  // namespace

void findOwned(Linker& linker, const std::vector<Found<clang::FunctionDecl>>& entryPoints) {
  Search search(linker);
  for (const auto [importer, entry] : entryPoints) search.follow(*importer, entry);
  search.finish();
}

std::pair<const clang::MemberExpr*, const clang::MemberExpr*> copiedMember(const clang::Stmt* code) {
  const auto* call = dyn_cast<clang::CallExpr>(code);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee == nullptr || callee->getOverloadedOperator() != clang::OO_Equal) return {};
  const auto* named = dyn_cast<clang::CXXMemberCallExpr>(call);
  const clang::MemberExpr* target =
      memberIn(named != nullptr ? named->getImplicitObjectArgument() : call->getArg(0));
  const clang::MemberExpr* from = memberIn(call->getArg(call->getNumArgs() - 1));
  const bool isOneMember =
      target != nullptr && from != nullptr && target->getMemberDecl() == from->getMemberDecl();
  return isOneMember && llvm::isa<clang::FieldDecl>(from->getMemberDecl())
             ? std::pair(target, from)
             : decltype(std::pair(target, from))();
}

bool mayChangeOwner(Importer& importer, clang::QualType container) {
  return importer.linker.reshaped.contains(elementKey(importer, elementOf(container))) ||
         !ownerFor(importer, container).isNull();
}

bool isUnread(Importer& importer, const clang::FieldDecl* member) {
  return !importer.linker.unread.empty() && importer.linker.unread.contains(keyOf(importer, member));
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
  if (kind == LibraryClass::Function) held = importer.builtinClass("callable", held).withConst();
  const clang::QualType owner = importer.builtinClass(isUnique ? "unique" : "shared", held);
  return importer.unit->complete(owner) ? owner : clang::QualType();
}

}  // namespace inlay::frontend
