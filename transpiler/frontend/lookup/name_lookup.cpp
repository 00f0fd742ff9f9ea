#include "frontend/lookup/name_lookup.hpp"

#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

const clang::CXXRecordDecl* probedClass(const Importer& importer, const std::string& text) {
  const clang::QualType type = probedType(importer, text);
  if (type.isNull() || !type->isRecordType()) return nullptr;
  importer.unit->complete(type);
  return type->getAsCXXRecordDecl();
}

const clang::DeclContext* scopeOf(const Importer& importer, const ConfigName& name) {
  if (name.scope.empty()) return importer.context().getTranslationUnitDecl();
  if (const clang::CXXRecordDecl* record = probedClass(importer, name.scope)) return record->getDefinition();
  const auto* alias = llvm::dyn_cast_or_null<clang::NamespaceAliasDecl>(
      importer.unit->probed({Probe::Kind::Namespace, name.scope}));
  return alias != nullptr ? alias->getNamespace() : nullptr;
}

bool hasSignature(const Importer& importer, const clang::NamedDecl* decl, const ConfigName& name) {
  if (name.signature.empty()) return true;
  const auto* function = dyn_cast<clang::FunctionDecl>(decl);
  const clang::QualType wanted = probedType(importer, "void" + name.signature);
  if (function == nullptr || wanted.isNull()) return false;
  const auto* given = wanted->castAs<clang::FunctionProtoType>();
  const auto* actual = function->getType()->castAs<clang::FunctionProtoType>();
  return (!given->isConst() || actual->isConst()) &&
         (given->getRefQualifier() == clang::RQ_None ||
          given->getRefQualifier() == actual->getRefQualifier()) &&
         llvm::equal(given->param_types(), actual->param_types(), isSameUnqualifiedType);
}

bool isConstMethod(const Found<clang::NamedDecl>& one) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(one.decl);
  return method != nullptr && method->isConst();
}

}  // namespace

clang::QualType probedType(const Importer& importer, const std::string& text) {
  const auto* alias =
      llvm::dyn_cast_or_null<clang::TypedefNameDecl>(importer.unit->probed({Probe::Kind::Type, text}));
  return alias != nullptr ? alias->getUnderlyingType() : clang::QualType();
}

Declarations NameLookup::find(const ConfigName& name) {
  Declarations found;
  for (const auto& importer : linker_.importers) {
    const clang::CXXRecordDecl* owner = name.scope.empty() ? nullptr : probedClass(*importer, name.scope);
    if (owner != nullptr && owner->hasDefinition() &&
        llvm::StringRef(name.last).ltrim('~') == owner->getName()) {
      for (const clang::CXXMethodDecl* method : owner->getDefinition()->methods()) {
        const bool isMeant = name.last.starts_with('~') ? isa<clang::CXXDestructorDecl>(method)
                                                        : isa<clang::CXXConstructorDecl>(method);
        if (isMeant && method->isUserProvided() && hasSignature(*importer, method, name))
          found.push_back({importer.get(), method});
      }
    } else if (const clang::CXXRecordDecl* record =
                   name.signature.empty() ? probedClass(*importer, name.withoutSignature()) : nullptr) {
      found.push_back({importer.get(), record});
    } else if (!name.arguments.empty()) {
      const auto* probe = llvm::dyn_cast_or_null<clang::VarDecl>(
          importer->unit->probed({Probe::Kind::Address, name.withoutSignature()}));
      const auto* address = probe && probe->hasInit()
                                ? dyn_cast<clang::UnaryOperator>(probe->getInit()->IgnoreParenImpCasts())
                                : nullptr;
      const auto* reference =
          address != nullptr ? dyn_cast<clang::DeclRefExpr>(address->getSubExpr()) : nullptr;
      if (reference != nullptr) found.push_back({importer.get(), reference->getDecl()});
    } else if (const clang::DeclContext* scope = scopeOf(*importer, name)) {
      Declarations fitting;
      for (const clang::NamedDecl* decl : importer->unit->lookUp(scope, name.last)) {
        if (hasSignature(*importer, decl, name)) fitting.push_back({importer.get(), decl});
      }
      // A signature may leave out `const`, unless there is a twin without it.
      if (!name.signature.empty() && !llvm::all_of(fitting, isConstMethod))
        std::erase_if(fitting, isConstMethod);
      llvm::append_range(found, fitting);
    }
  }
  return found;
}

Declarations NameLookup::findInInstances(const ConfigName& name, bool& isTemplateScope) {
  Declarations found;
  const std::optional<ConfigName> scope = splitName(name.scope);
  for (const auto [importer, decl] : scope ? find(*scope) : Declarations()) {
    const auto* pattern = dyn_cast<clang::ClassTemplateDecl>(decl);
    if (pattern == nullptr) continue;
    isTemplateScope = true;
    for (const clang::CXXRecordDecl* instance : pattern->specializations()) {
      if (!instance->hasDefinition()) continue;
      for (const clang::NamedDecl* member : importer->unit->lookUp(instance->getDefinition(), name.last)) {
        if (isa<clang::FieldDecl>(member)) found.push_back({importer, member});
      }
    }
  }
  return found;
}

Declarations NameLookup::findStaticLocals(const config::Text& text) {
  Declarations found;
  const std::optional<ConfigName> name = splitName(text.text);
  const std::optional<ConfigName> scope = name ? splitName(name->scope) : std::nullopt;
  if (!name || !scope) return found;
  for (const auto [importer, decl] : find(*scope)) {
    const auto* function = dyn_cast<clang::FunctionDecl>(decl);
    if (function == nullptr) continue;
    const clang::FunctionDecl* definition = importer->unit->definition(function);
    if (definition == nullptr) {
      importer->want(Topic::Definitions, function);
      continue;
    }
    for (const clang::Decl* inner : definition->decls()) {
      const auto* local = dyn_cast<clang::VarDecl>(inner);
      if (local != nullptr && local->isStaticLocal() && local->getName() == name->last)
        found.push_back({importer, local});
    }
  }
  return found;
}

bool NameLookup::isAmbiguous(const config::Text& text, const Declarations& found) {
  const auto twice = std::ranges::adjacent_find(found, {}, &Found<clang::NamedDecl>::importer);
  // A data member is found once for each instance of its template.
  if (twice == found.end() || isa<clang::FieldDecl>(twice->decl)) return false;
  Diagnostic ambiguity{text.location, quote(text.text) + " is ambiguous"};
  for (const auto [importer, decl] : found) {
    if (importer != twice->importer) continue;
    const clang::FunctionDecl* function = decl->getAsFunction();
    ambiguity.notes.push_back(
        {importer->locate(decl),
         "it could be this" + (function
                                   ? ", of type " + quote(function->getType().getCanonicalType().getAsString(
                                                        importer->context().getPrintingPolicy()))
                                   : "")});
  }
  ambiguity.notes.push_back({{}, "add the parameter types in parentheses after the name"});
  linker_.diagnostics.error(ambiguity);
  return true;
}

Declarations NameLookup::require(const config::Text& text, const std::string& wanted, Test isWanted) {
  const auto refuse = [&](const std::string& why) {
    wantWords(text);
    linker_.diagnostics.error(text.location, why);
    return Declarations();
  };
  const std::optional<ConfigName> name = splitName(text.text);
  if (!name) return refuse(quote(text.text) + " is not the name of a " + wanted);
  Declarations found = find(*name);
  if (found.empty()) {
    bool isTemplateScope = false;
    found = findInInstances(*name, isTemplateScope);
    if (!found.empty() && isWanted(found[0].decl)) return found;
    if (isTemplateScope) return refuse(quote(name->scope) + " is a template; give its arguments");
    const std::string nearest = suggestNearest(name->withoutSignature(), knownNames(isWanted));
    const bool mayLackScope = nearest.empty() && name->scope.empty() && linker_.wants != nullptr;
    return refuse("no " + wanted + " named " + quote(text.text) + " in the sources" +
                  (mayLackScope ? "; if it is in a class or a namespace, write those too" : nearest));
  }
  const bool isTemplate = isa<clang::TemplateDecl>(found[0].decl);
  std::erase_if(found, [&](const auto& entry) { return !isWanted(entry.decl); });
  if (found.empty())
    return refuse(quote(text.text) +
                  (isTemplate ? " is a template; give its arguments" : " is not a " + wanted));
  return found;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it adds a question
void NameLookup::wantNamesakes(const config::Text& text) {
  if (const std::optional<ConfigName> name = splitName(text.text); name && linker_.wants != nullptr)
    linker_.wants->questions.emplace(Topic::QualifiedNames, name->withoutSignature());
}

// NOLINTNEXTLINE(readability-make-member-function-const): it adds questions
void NameLookup::wantWords(const config::Text& text) {
  if (linker_.wants == nullptr) return;
  for (const std::string& word : identifiersIn(text.text))
    linker_.wants->questions.emplace(Topic::SimpleNames, word);
}

std::vector<std::string> NameLookup::knownNames(Test isWanted) const {
  std::vector<std::string> names;
  for (const auto& importer : linker_.importers) {
    const auto add = [&](const clang::NamedDecl* decl) {
      if (isWanted(decl)) names.push_back(importer->displayName(decl));
    };
    for (const auto& entry : importer->index.byName) add(entry.second);
    for (const clang::CXXRecordDecl* record : importer->index.classes) llvm::for_each(record->fields(), add);
  }
  if (linker_.namesElsewhere != nullptr) {
    const std::set<std::string> sorted(linker_.namesElsewhere->keys().begin(),
                                       linker_.namesElsewhere->keys().end());
    llvm::append_range(names, sorted);
  }
  return names;
}

}  // namespace inlay::frontend
