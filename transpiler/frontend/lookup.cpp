#include "frontend/lookup.hpp"

#include "frontend/config_name.hpp"
#include "frontend/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Declarations = std::vector<Found<clang::NamedDecl>>;

clang::QualType probedType(const Importer& importer, const std::string& text) {
  const auto* alias =
      llvm::dyn_cast_or_null<clang::TypedefNameDecl>(importer.unit->probed({Probe::Kind::Type, text}));
  return alias != nullptr ? alias->getUnderlyingType() : clang::QualType();
}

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
         llvm::equal(given->param_types(), actual->param_types(), clang::ASTContext::hasSameUnqualifiedType);
}

/// The class or function that a member, parameter or global of this type leads to.
const Type* targetOf(const Type* type) {
  while (type->element != nullptr || (type->record != nullptr && type->record->isSpan)) {
    type = type->element != nullptr ? type->element : type->record->fields[0]->type;
  }
  return type;
}

class Resolver {
 public:
  explicit Resolver(Linker& linker) : linker_(linker), diagnostics_(linker.diagnostics) {}

  Resolved resolve(const config::Config& config) {
    // First, as importing a class or function consults them.
    for (const config::Intrinsic& intrinsic : config.intrinsics) configureIntrinsic(intrinsic);
    for (const config::Pair& replacement : config.replacements) configureReplacement(replacement);
    findEntryPoints(config.entryPoints);

    Variant common;
    for (const config::Binding& binding : config.bindings) bind(binding, common);
    for (const config::Binding& binding : config.overrides) bind(binding, common);
    result_.settings.variants.push_back(common);
    for (const config::Variant& written : config.variants) {
      Variant& variant = result_.settings.variants.emplace_back(common);
      variant.name = written.name.text;
      for (const config::Binding& binding : written.bindings) bind(binding, variant);
      for (const config::Binding& binding : config.overrides) bind(binding, variant);
    }
    for (const config::Pair& extent : config.extents) addExtent(extent);
    for (const config::Text& name : config.perThread) {
      for (const Field* field : members(name)) {
        result_.settings.perThread.insert(field);
        if (isPlain(field->type)) continue;
        diagnostics_.error(name.location,
                           quote(name.text) + " points to memory that all threads would still share",
                           "hold the scratch space in a std::array");
      }
    }
    return std::move(result_);
  }

 private:
  Declarations find(const ConfigName& name) {
    Declarations found;
    for (const auto& importer : linker_.importers) {
      if (const clang::CXXRecordDecl* record =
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
        for (const clang::NamedDecl* decl : importer->unit->lookUp(scope, name.last)) {
          if (hasSignature(*importer, decl, name)) found.push_back({importer.get(), decl});
        }
      }
    }
    return found;
  }

  /// What `text` names in each source, provided that it is one of these kinds. Otherwise reports why not.
  template <class... Kinds>
  Declarations require(const config::Text& text, const std::string& wanted) {
    const std::optional<ConfigName> name = splitName(text.text);
    if (!name) {
      diagnostics_.error(text.location, quote(text.text) + " is not the name of a " + wanted);
      return {};
    }
    Declarations found = find(*name);
    const bool exists = !found.empty();
    const bool isTemplate = exists && isa<clang::TemplateDecl>(found[0].decl);
    const std::optional<ConfigName> scope = exists ? std::nullopt : splitName(name->scope);
    const auto isTemplateScope = [](const auto& entry) { return isa<clang::ClassTemplateDecl>(entry.decl); };
    if (scope && llvm::any_of(find(*scope), isTemplateScope)) {
      diagnostics_.error(text.location, quote(name->scope) + " is a template; give its arguments");
      return {};
    }
    std::erase_if(found, [](const auto& entry) { return !isa<Kinds...>(entry.decl); });
    if (found.empty()) {
      const std::string why = isTemplate ? " is a template; give its arguments" : " is not a " + wanted;
      diagnostics_.error(text.location,
                         exists ? quote(text.text) + why
                                : "no " + wanted + " named " + quote(text.text) + " in the sources" +
                                      suggestNearest(name->withoutSignature(), knownNames<Kinds...>()));
    }
    for (std::size_t i = 1; i < found.size(); ++i) {
      if (found[i].importer != found[i - 1].importer) continue;
      Diagnostic ambiguity{text.location, quote(text.text) + " is ambiguous"};
      for (const auto [importer, decl] : found) {
        if (importer != found[i].importer) continue;
        const clang::FunctionDecl* function = decl->getAsFunction();
        ambiguity.notes.push_back(
            {importer->locate(decl),
             "it could be this" + (function ? ", of type " + quote(function->getType().getAsString()) : "")});
      }
      ambiguity.notes.push_back({{}, "add the parameter types in parentheses after the name"});
      diagnostics_.error(ambiguity);
      return {};
    }
    return found;
  }

  template <class... Kinds>
  std::vector<std::string> knownNames() const {
    std::vector<std::string> names;
    for (const auto& importer : linker_.importers) {
      const auto add = [&](const clang::NamedDecl* decl) {
        if (isa<Kinds...>(decl)) names.push_back(importer->displayName(decl));
      };
      for (const auto& entry : importer->index.byName) add(entry.second);
      for (const clang::CXXRecordDecl* record : importer->index.classes)
        llvm::for_each(record->fields(), add);
    }
    return names;
  }

  void configureIntrinsic(const config::Intrinsic& written) {
    using enum Intrinsic::Kind;
    Declarations found;
    Configured configured{
        .intrinsic = {}, .includes = {}, .replacement = {}, .location = written.name.location};
    if (written.function) {
      found = require<clang::FunctionDecl, clang::FunctionTemplateDecl>(written.name, "function");
      configured.intrinsic = Intrinsic{Function, written.function->text};
    } else if (written.type) {
      found = require<clang::CXXRecordDecl>(written.name, "class");
      configured.intrinsic = Intrinsic{Type, written.type->text};
    } else if (written.constant) {
      found = require<clang::VarDecl, clang::FunctionDecl>(written.name, "variable or function");
      configured.intrinsic = Intrinsic{Constant, written.constant->text};
    } else {
      found = require<clang::CXXRecordDecl, clang::FunctionDecl>(written.name, "class or function");
    }
    for (const auto [importer, decl] : found) {
      if (written.include)
        configured.includes = {{written.include->text, written.include->location, importer->unit->index()}};
      importer->configured[decl->getCanonicalDecl()] = configured;
    }
  }

  void configureReplacement(const config::Pair& written) {
    const Declarations originals = require<clang::FunctionDecl>(written.key, "function");
    const Declarations targets = require<clang::FunctionDecl>(written.value, "function");
    if (targets.empty()) return;
    for (const auto [importer, decl] : originals) {
      Configured& configured = importer->configured[decl->getCanonicalDecl()];
      configured.replacement = {targets[0].importer, targets[0].decl->getAsFunction()};
      configured.location = written.value.location;
    }
  }

  void findEntryPoints(const std::vector<config::Text>& listed) {
    const auto add = [&](Importer& importer, const clang::FunctionDecl* decl) {
      Function* entry = importer.function(decl);
      if (entry->self != nullptr) {
        diagnostics_.error(entry->location, "a constructor or destructor cannot be an entry point");
      } else if (!llvm::is_contained(result_.entryPoints, entry)) {
        result_.entryPoints.push_back(entry);
      }
    };
    for (const auto& importer : linker_.importers) {
      for (const clang::FunctionDecl* decl : importer->index.functions) {
        const bool isUnusedInstance = decl->isImplicitlyInstantiable() && !decl->isReferenced();
        if (!annotations(decl, "entry").empty() && !isUnusedInstance) add(*importer, decl);
      }
    }
    for (const config::Text& name : listed) {
      for (const auto [importer, decl] : require<clang::FunctionDecl>(name, "function"))
        add(*importer, decl->getAsFunction());
    }
  }

  std::vector<Record*> classes(const config::Text& name) {
    std::vector<Record*> records;
    for (const auto [importer, decl] : require<clang::CXXRecordDecl>(name, "class")) {
      Record* record = importer->record(llvm::cast<clang::CXXRecordDecl>(decl));
      if (!llvm::is_contained(records, record)) records.push_back(record);
    }
    return records;
  }

  std::vector<const Field*> members(const config::Text& name) {
    std::vector<const Field*> fields;
    for (const auto [importer, decl] : require<clang::FieldDecl>(name, "member")) {
      if (const Field* field = importer->field(llvm::cast<clang::FieldDecl>(decl))) fields.push_back(field);
    }
    return fields;
  }

  std::optional<Binding> target(const config::Binding& written) {
    if (written.classes.empty()) return Binding{{}, written.key.location};
    const config::Text& name = written.classes[0];
    if (written.classes.size() > 1 || name.text == "*") {
      diagnostics_.error(name.location, "a binding to several classes is not supported yet",
                         "bind one class here, and the others under 'variants'");
      return std::nullopt;
    }
    const std::vector<Record*> records = classes(name);
    if (records.empty()) return std::nullopt;
    if (records.size() > 1) {
      diagnostics_.error(
          {name.location,
           quote(name.text) + " names different classes in different sources",
           {{records[0]->location, "one is here"}, {records[1]->location, "another is here"}}});
    } else if (!records[0]->isComplete) {
      diagnostics_.error(name.location, quote(name.text) + " is declared but not defined in the sources",
                         "add the file that defines it");
    } else if (records[0]->isAbstract) {
      diagnostics_.error({name.location,
                          quote(name.text) + " is abstract, so no object can be of that class",
                          {{records[0]->location, "it is defined here"}}});
    } else {
      return Binding{records, name.location};
    }
    return std::nullopt;
  }

  bool fits(const std::optional<Binding>& binding, const Type* interface, const config::Text& key) {
    if (interface->record == nullptr || !interface->record->isPolymorphic) {
      diagnostics_.error(key.location, quote(key.text) +
                                           " cannot be bound: " + quote(describe(interface->unqualified)) +
                                           " has no virtual functions");
      return false;
    }
    if (!binding) return false;
    if (binding->classes.empty() || binding->classes[0]->derivesFrom(*interface->record)) return true;
    diagnostics_.error({binding->location,
                        quote(binding->classes[0]->displayName) + " does not derive from " +
                            quote(interface->record->displayName),
                        {{binding->classes[0]->location, "it is defined here"}}});
    return false;
  }

  void bind(const config::Binding& written, Variant& variant) {
    const std::size_t errors = diagnostics_.errorCount();
    bindKey(written, variant);
    result_.settings.hasFaultyBindings |= diagnostics_.errorCount() != errors;
  }

  void bindKey(const config::Binding& written, Variant& variant) {
    const std::optional<Binding> binding = target(written);
    if (findPathDot(written.key.text) != std::string::npos) {
      // Where a path leads depends on other bindings, so binding checks it.
      if (binding) variant.paths[written.key.text] = {binding->classes, written.key.location};
      return;
    }
    for (const auto [importer, decl] :
         require<clang::CXXRecordDecl, clang::FieldDecl>(written.key, "class or member")) {
      if (const auto* member = dyn_cast<clang::FieldDecl>(decl)) {
        const Field* field = importer->field(member);
        if (field != nullptr && fits(binding, targetOf(field->type), written.key))
          variant.members[field] = *binding;
      } else {
        Record* interface = importer->record(llvm::cast<clang::CXXRecordDecl>(decl));
        if (fits(binding, linker_.program.typeOf(interface), written.key))
          variant.interfaces[interface] = *binding;
      }
    }
  }

  void addExtent(const config::Pair& written) {
    const Extent extent{written.value.text, written.value.location};
    const auto isPointer = [&](const Type* type) {
      if (!type->is(TypeKind::Pointer))
        diagnostics_.error(written.key.location,
                           quote(written.key.text) + " is not a pointer, so it has no extent");
      return type->is(TypeKind::Pointer);
    };
    if (findPathDot(written.key.text) == std::string::npos) {
      for (const Field* field : members(written.key)) {
        if (isPointer(field->type)) result_.settings.memberExtents[field] = extent;
      }
      return;
    }
    std::vector<std::string> paths;
    bool isFound = false;
    for (const Function* entry : result_.entryPoints) {
      for (const Variable* parameter : entry->parameters) {
        for (const std::string& name : {entry->displayName, entry->name}) {
          if (paths.emplace_back(name + "." + parameter->name) != written.key.text) continue;
          if (isPointer(parameter->type)) result_.settings.parameterExtents[parameter] = extent;
          isFound = true;
        }
      }
    }
    if (!isFound)
      diagnostics_.error(written.key.location, quote(written.key.text) +
                                                   " is not a parameter of an entry point" +
                                                   suggestNearest(written.key.text, paths));
  }

  Linker& linker_;
  Diagnostics& diagnostics_;
  Resolved result_;
};

}  // namespace

std::set<Probe> probesFor(const config::Config& config) {
  std::set<Probe> probes;
  const auto add = [&](const config::Text& text) {
    const std::optional<ConfigName> name = splitName(text.text);
    if (!name || findPathDot(text.text) != std::string::npos || text.text == "*") return;
    if (!name->last.starts_with("operator")) probes.insert({Probe::Kind::Type, name->withoutSignature()});
    if (!name->arguments.empty()) probes.insert({Probe::Kind::Address, name->withoutSignature()});
    if (!name->signature.empty()) probes.insert({Probe::Kind::Type, "void" + name->signature});
    if (!name->scope.empty()) probes.insert({Probe::Kind::Type, name->scope});
    if (!name->scope.empty() && name->scope.find('<') == std::string::npos)
      probes.insert({Probe::Kind::Namespace, name->scope});
  };
  const auto addBindings = [&](const std::vector<config::Binding>& bindings) {
    for (const config::Binding& binding : bindings) {
      add(binding.key);
      llvm::for_each(binding.classes, add);
    }
  };
  addBindings(config.bindings);
  addBindings(config.overrides);
  for (const config::Variant& variant : config.variants) addBindings(variant.bindings);
  llvm::for_each(config.entryPoints, add);
  llvm::for_each(config.perThread, add);
  for (const config::Intrinsic& intrinsic : config.intrinsics) add(intrinsic.name);
  for (const config::Pair& extent : config.extents) add(extent.key);
  for (const config::Pair& replacement : config.replacements) {
    add(replacement.key);
    add(replacement.value);
  }
  return probes;
}

Resolved resolve(const config::Config& config, Linker& linker) { return Resolver(linker).resolve(config); }

}  // namespace inlay::frontend
