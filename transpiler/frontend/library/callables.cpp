// std::function and the pointers to functions that the host chooses.
#include "frontend/import/importer.hpp"
#include "frontend/library/library.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

/// The class that this function of builtins.hpp points to, or null if there is none for these arguments.
const clang::CXXRecordDecl* classBehind(Unit& unit, const std::string& name,
                                        llvm::ArrayRef<clang::QualType> arguments) {
  const clang::FunctionDecl* function = unit.builtin(name, arguments);
  const clang::QualType type =
      function != nullptr ? function->getReturnType()->getPointeeType() : clang::QualType();
  return !type.isNull() && unit.complete(type) ? type->getAsCXXRecordDecl() : nullptr;
}

}  // namespace

Record* Importer::callableOf(clang::QualType function) {
  const clang::CXXRecordDecl* decl = classBehind(*unit, "callable", elementOf(function));
  if (decl == nullptr) return nullptr;
  Record* interface = record(decl);
  interface->isCallable = true;
  interface->displayName = spell(function.getUnqualifiedType());
  return interface;
}

// NOLINTNEXTLINE(readability-make-member-function-const): a lookup changes the unit
std::vector<clang::QualType> Importer::functionTypes() {
  std::vector<clang::QualType> types;
  for (const clang::NamedDecl* standard : unit->lookUp(context().getTranslationUnitDecl(), "std")) {
    for (const clang::NamedDecl* found :
         unit->lookUp(llvm::cast<clang::NamespaceDecl>(standard), "function")) {
      for (const clang::CXXRecordDecl* instance :
           llvm::cast<clang::ClassTemplateDecl>(found)->specializations())
        types.push_back(tagType(instance));
    }
  }
  return types;
}

clang::QualType Importer::functionTypeOf(const Record& interface) {
  for (const clang::QualType function : functionTypes()) {
    if (spell(function) == interface.displayName && callableOf(function) == &interface) return function;
  }
  return {};
}

bool Importer::hasObservableCopies(clang::QualType function, clang::QualType target, int depth) const {
  const clang::CXXRecordDecl* record = target->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || !linker.copiedFunctions.contains(spell(function)))
    return false;
  const auto isUsers = [&](const clang::CXXMethodDecl* method) {
    const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(method);
    const bool runsCode = constructor != nullptr
                              ? constructor->isCopyConstructor()
                              : llvm::isa<clang::CXXDestructorDecl>(method) && !method->hasTrivialBody();
    return runsCode && method->isUserProvided() && !unit->isLibrary(method);
  };
  const auto inPart = [&](const auto& part) { return hasObservableCopies(function, part.getType(), depth); };
  const LibraryClass kind = classify(record);
  if (kind == LibraryClass::Vector || hasNodes(kind)) {
    const clang::QualType element = elementOf(tagType(record));
    const clang::CXXRecordDecl* held = element->getAsCXXRecordDecl();
    return held != nullptr && held->hasDefinition() &&
           (held->hasMutableFields() || (depth < 8 && hasObservableCopies(function, element, depth + 1)));
  }
  return llvm::any_of(record->methods(), isUsers) || llvm::any_of(record->bases(), inPart) ||
         llvm::any_of(record->fields(), [&](const clang::FieldDecl* field) { return inPart(*field); });
}

Diagnostic observableCopies() {
  return {{},
          "this target has a copy constructor, a destructor or mutable elements, but on the device the "
          "copies of a std::function share their target",
          {{{}, "capture a pointer or a std::shared_ptr, or pass the std::function by reference"}}};
}

Record* Importer::holderOf(clang::QualType function, clang::QualType target) {
  const clang::CXXRecordDecl* decl = classBehind(*unit, "holder", {elementOf(function), target});
  if (decl == nullptr) return nullptr;
  Record* holder = record(decl);
  if (std::exchange(holder->kind, RecordKind::Holder) == RecordKind::Holder) return holder;
  // On the host it is the std::function itself, which is asked for its target.
  const Record* functor = holder->fields[0]->type->record;
  holder->name = "Function";
  holder->nameHint = functor != nullptr ? functor->name : "pointer";
  holder->displayName = functor != nullptr ? functor->displayName : "a function";
  holder->location = functor != nullptr ? functor->location : Location();
  holder->hostSize = unit->complete(function) ? context().getTypeSizeInChars(function).getQuantity() : 1;
  holder->fields[0]->hostBitOffset = 0;
  holder->fields[0]->isIndirect = true;
  if (hasObservableCopies(function, target)) {
    Diagnostic problem = observableCopies();
    problem.location = holder->location;
    holder->fields[0]->type = program.opaque(holder->displayName, std::move(problem));
  }
  return holder;
}

std::string Importer::signatureOf(clang::QualType function) const {
  if (!function->getPointeeType().isNull()) function = function->getPointeeType();
  return spell(context().getFunctionTypeWithExceptionSpec(function.getCanonicalType(), clang::EST_None));
}

Function* Importer::boundFunction(const clang::FunctionDecl* decl) {
  Function* imported = function(decl);
  imported->signature = signatureOf(decl->getType());
  return imported;
}

std::vector<const clang::FunctionDecl*> Importer::pointedFunctions() {
  std::vector<const clang::FunctionDecl*> found(survey().addressTaken.begin(), survey().addressTaken.end());
  for (const auto& [closure, lambda] : survey().lambdas) {
    const auto isUsed = [](const clang::CXXMethodDecl* method) {
      return llvm::isa<clang::CXXConversionDecl>(method) && method->isReferenced();
    };
    if (llvm::any_of(closure->methods(), isUsed)) found.push_back(closure->getLambdaStaticInvoker());
  }
  return found;
}

std::vector<const clang::NamedDecl*> Importer::targetsOf(clang::QualType function) {
  std::vector<const clang::NamedDecl*> targets;
  for (const clang::Decl* member : function->getAsCXXRecordDecl()->decls()) {
    const auto* pattern = dyn_cast<clang::FunctionTemplateDecl>(member);
    if (pattern == nullptr || !llvm::isa<clang::CXXConstructorDecl>(pattern->getTemplatedDecl())) continue;
    for (const clang::FunctionDecl* constructor : pattern->specializations()) {
      if (!constructor->isUsed()) continue;
      const clang::QualType target =
          context().getSignatureParameterType(constructor->getParamDecl(0)->getType().getNonReferenceType());
      if (const clang::CXXRecordDecl* functor = target->getAsCXXRecordDecl()) targets.push_back(functor);
      if (!target->isFunctionPointerType()) continue;
      llvm::copy_if(pointedFunctions(), std::back_inserter(targets),
                    [&](const auto* decl) { return signatureOf(decl->getType()) == signatureOf(target); });
    }
  }
  return targets;
}

void Importer::addCallables(const Type& holder, Binding& found) {
  std::vector<const clang::NamedDecl*> targets;
  if (holder.is(TypeKind::Selector)) {
    llvm::copy_if(pointedFunctions(), std::back_inserter(targets),
                  [&](const auto* decl) { return signatureOf(decl->getType()) == holder.name; });
  } else if (const clang::QualType function = functionTypeOf(*holder.record); !function.isNull()) {
    targets = targetsOf(function);
  }
  for (const clang::NamedDecl* target : targets) {
    if (const auto* functor = dyn_cast<clang::CXXRecordDecl>(target)) {
      if (!llvm::is_contained(found.classes, record(functor))) found.classes.push_back(record(functor));
    } else if (!llvm::is_contained(found.functions, function(target->getAsFunction()))) {
      found.functions.push_back(boundFunction(target->getAsFunction()));
    }
  }
}

}  // namespace inlay::frontend
