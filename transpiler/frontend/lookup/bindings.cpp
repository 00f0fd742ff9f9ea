#include "frontend/lookup/bindings.hpp"

#include "frontend/library/library.hpp"
#include "ir/spans.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

bool takesFunctions(const Type* target) {
  return (target->is(TypeKind::Selector) && !target->name.empty()) ||
         (target->record != nullptr && target->record->isCallable);
}

class BindingLookup {
 public:
  BindingLookup(Linker& linker, const config::Binding& written)
      : linker_(linker), diagnostics_(linker.diagnostics), names_(linker), written_(written) {}

  void addTo(Variant& variant) {
    const config::Text& key = written_.key;
    // Where a path leads depends on other bindings, so binding checks it.
    if (findPathDot(key.text) != std::string::npos) {
      if (std::optional<Binding> binding = targets(true)) {
        binding->location = key.location;
        variant.paths[pathInTree(key.text)] = *binding;
      }
      return;
    }
    bool isPointerType = false;
    for (const auto& importer : linker_.importers) {
      const clang::QualType type = probedType(*importer, key.text);
      if (type.isNull() || (!type->isFunctionPointerType() && !type->isFunctionType())) continue;
      isPointerType = true;
      bind(importer->type(type), variant.signatures, importer->signatureOf(type));
    }
    if (isPointerType) return;
    const Declarations keys = names_.require<clang::CXXRecordDecl, clang::FieldDecl>(key, "class or member");
    if (keys.empty()) targets(true);  // for their errors
    for (const auto [importer, decl] : keys) {
      if (const auto* member = dyn_cast<clang::FieldDecl>(decl)) {
        if (const Field* field = importer->field(member)) bind(targetOf(field->type), variant.members, field);
        continue;
      }
      const auto* record = llvm::cast<clang::CXXRecordDecl>(decl);
      const Type* interface = classify(record) == LibraryClass::Function
                                  ? targetOf(importer->type(tagType(record)))
                                  : linker_.program.typeOf(importer->record(record));
      bind(interface, variant.interfaces, interface->record);
    }
  }

 private:
  template <class Bindings>
  void bind(const Type* interface, Bindings& bindings, const Bindings::key_type& key) {
    const std::optional<Binding> binding = targets(takesFunctions(interface));
    if (fits(binding, interface)) bindings[key] = *binding;
  }

  std::optional<Binding> targets(bool mayBeFunctions) {
    Binding binding{
        .location = written_.classes.empty() ? written_.key.location : written_.classes[0].location,
        .isSet = written_.isList,
        .key = written_.key.text,
        .keyLocation = written_.key.location};
    bool isValid = true;
    for (const config::Text& name : written_.classes) {
      if (name.text == "*") {
        binding.isSet = binding.isAll = true;
      } else {
        isValid &= addTarget(name, mayBeFunctions, binding);
      }
    }
    return isValid ? std::optional(binding) : std::nullopt;
  }

  bool addTarget(const config::Text& name, bool mayBeFunction, Binding& binding) {
    names_.wantNamesakes(name);
    const Declarations found =
        mayBeFunction ? names_.require<clang::CXXRecordDecl, clang::FunctionDecl, clang::VarDecl>(
                            name, "class or function")
                      : names_.require<clang::CXXRecordDecl>(name, "class");
    std::vector<Record*> records;
    for (const auto [importer, decl] : found) {
      if (const clang::FunctionDecl* function = decl->getAsFunction()) {
        if (!llvm::is_contained(binding.functions, importer->function(function)))
          binding.functions.push_back(importer->boundFunction(function));
        continue;
      }
      // A lambda is named by its variable.
      const auto* variable = dyn_cast<clang::VarDecl>(decl);
      const auto* record = variable != nullptr ? variable->getType()->getAsCXXRecordDecl()
                                               : llvm::cast<clang::CXXRecordDecl>(decl);
      if (variable != nullptr && (record == nullptr || !record->isLambda())) {
        diagnostics_.error(name.location,
                           quote(name.text) + " is a variable; name a class, a function or a lambda");
        return false;
      }
      if (!llvm::is_contained(records, importer->record(record))) records.push_back(importer->record(record));
    }
    if (records.empty()) return !found.empty();
    if (!records[0]->is(RecordKind::Closure) && !canBeInstantiated(name, records)) return false;
    llvm::copy_if(records, std::back_inserter(binding.classes),
                  [&](Record* record) { return !llvm::is_contained(binding.classes, record); });
    return true;
  }

  bool canBeInstantiated(const config::Text& name, const std::vector<Record*>& records) {
    if (records.size() > 1) {
      diagnostics_.error(
          {name.location,
           quote(name.text) + " names different classes in different sources",
           {{records[0]->location, "one is here"}, {records[1]->location, "another is here"}}});
    } else if (!records[0]->isComplete) {
      names_.wantWords(name);
      diagnostics_.error(name.location, quote(name.text) + " is declared but not defined in the sources",
                         "add the file that defines it");
    } else if (records[0]->isAbstract) {
      diagnostics_.error({name.location,
                          quote(name.text) + " is abstract, so no object can be of that class",
                          {{records[0]->location, "it is defined here"}}});
    } else {
      return true;
    }
    return false;
  }

  /// Whether a callable fits is known only once it is used.
  bool fits(const std::optional<Binding>& binding, const Type* interface) {
    if (takesFunctions(interface)) return binding.has_value();
    if (interface->is(TypeKind::Opaque)) {
      diagnostics_.error({written_.key.location,
                          quote(written_.key.text) + " cannot be bound: " + interface->problem->text,
                          interface->problem->notes});
      return false;
    }
    if (interface->record == nullptr || !interface->record->isPolymorphic) {
      diagnostics_.error(written_.key.location,
                         quote(written_.key.text) + " cannot be bound: " +
                             quote(describe(interface->unqualified)) + " has no virtual functions",
                         "only interfaces and functions need a binding; remove this one");
      return false;
    }
    if (!binding) return false;
    const auto stranger = llvm::find_if(
        binding->classes, [&](const Record* record) { return !record->derivesFrom(*interface->record); });
    if (stranger == binding->classes.end()) return true;
    diagnostics_.error(
        {binding->location,
         quote((*stranger)->displayName) + " does not derive from " + quote(interface->record->displayName),
         {{(*stranger)->location, "it is defined here"}}});
    return false;
  }

  Linker& linker_;
  Diagnostics& diagnostics_;
  NameLookup names_;
  const config::Binding& written_;
};

}  // namespace

void checkDistinct(Linker& linker, const std::vector<config::Binding>& bindings) {
  for (const auto& importer : linker.importers) {
    std::map<const clang::Type*, const config::Text*> keys;
    for (const config::Binding& binding : bindings) {
      const clang::QualType type = probedType(*importer, binding.key.text);
      if (type.isNull()) continue;
      const auto [first, isNew] = keys.try_emplace(type.getCanonicalType().getTypePtr(), &binding.key);
      if (isNew || first->second->text == binding.key.text) continue;
      linker.diagnostics.error(
          {binding.key.location,
           "duplicate key: " + quote(binding.key.text) + " is another name for " + quote(first->second->text),
           {{first->second->location, "that is bound here"}}});
    }
  }
}

void addBinding(Linker& linker, const config::Binding& written, Variant& variant) {
  BindingLookup(linker, written).addTo(variant);
}

}  // namespace inlay::frontend
