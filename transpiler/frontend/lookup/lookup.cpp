#include "frontend/lookup/lookup.hpp"

#include <bit>

#include "frontend/import/intrinsic_text.hpp"
#include "frontend/library/algorithms.hpp"
#include "frontend/library/ownership.hpp"
#include "frontend/lookup/bindings.hpp"
#include "ir/evaluate.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

bool isPath(const config::Text& key) { return findPathDot(key.text) != std::string::npos; }

class Resolver {
 public:
  explicit Resolver(Linker& linker) : linker_(linker), diagnostics_(linker.diagnostics), names_(linker) {}

  Resolved resolve(const config::Config& config) {
    // First, as importing a class or function consults them.
    for (const config::Intrinsic& intrinsic : config.intrinsics) configureIntrinsic(intrinsic);
    for (const config::Pair& replacement : config.replacements) configureReplacement(replacement);
    for (const config::Text& name : config.independent) {
      for (const auto [importer, decl] :
           names_.require<clang::FunctionDecl, clang::FunctionTemplateDecl>(name, "function"))
        importer->independent.insert(decl->getCanonicalDecl());
    }
    for (const config::Text& name : config.ignored) {
      Declarations found = names_.findStaticLocals(name);
      if (found.empty()) {
        found = names_.requireAll<clang::VarDecl, clang::FieldDecl, clang::CXXRecordDecl,
                                  clang::ClassTemplateDecl, clang::FunctionDecl, clang::FunctionTemplateDecl>(
            name, "global, member, class or function");
      }
      for (const auto [importer, decl] : found)
        importer->configured[decl->getCanonicalDecl()].isIgnored = true;
    }
    llvm::for_each(config.constants, [&](const config::Pair& constant) { configureConstant(constant.key); });
    for (const config::Variant& variant : config.variants)
      llvm::for_each(variant.constants,
                     [&](const config::Pair& constant) { configureConstant(constant.key); });
    findEntryPoints(config.entryPoints);
    result_.settings.recursionLimit = config.recursionLimit;
    result_.settings.heapPerThread = config.heapPerThread;

    Variant common;
    checkDistinct(linker_, config.bindings);
    for (const config::Binding& binding : config.bindings) bind(binding, common);
    for (const config::Binding& binding : config.overrides) bind(binding, common);
    for (const config::Pair& constant : config.constants) addConstant(constant, common);
    result_.settings.variants.push_back(common);
    for (const config::Variant& written : config.variants) {
      Variant& variant = result_.settings.variants.emplace_back(common);
      variant.name = written.name.text;
      checkDistinct(linker_, written.bindings);
      for (const config::Binding& binding : written.bindings) bind(binding, variant);
      for (const config::Binding& binding : config.overrides) bind(binding, variant);
      for (const config::Pair& constant : written.constants) addConstant(constant, variant);
    }
    const std::size_t errors = diagnostics_.errorCount();
    for (const config::Pair& extent : config.extents) addExtent(extent);
    result_.settings.hasFaultyExtents = diagnostics_.errorCount() != errors;
    for (const config::Text& name : config.perThread) {
      for (const Field* field : members(name)) {
        result_.settings.perThread.insert(field);
        const Record* record = field->type->record;
        const bool isVector = record != nullptr && record->is(RecordKind::Span) && !record->hasTrivialCopy;
        if (isPlain(isVector ? record->fields[0]->type->element : field->type)) continue;
        diagnostics_.error(name.location,
                           quote(name.text) + " points to memory that all threads would still share",
                           "hold the scratch space in a std::array or a std::vector of plain data");
      }
    }
    return std::move(result_);
  }

 private:
  void configureIntrinsic(const config::Intrinsic& written) {
    using enum Intrinsic::Kind;
    Declarations found;
    Configured configured{
        .intrinsic = {}, .includes = {}, .replacement = {}, .location = written.name.location};
    if (written.function) {
      found = names_.require<clang::FunctionDecl, clang::FunctionTemplateDecl>(written.name, "function");
      configured.intrinsic = Intrinsic{Function, written.function->text};
    } else if (written.type) {
      found = names_.require<clang::CXXRecordDecl>(written.name, "class");
      configured.intrinsic = Intrinsic{Type, written.type->text};
    } else if (written.constant) {
      found = names_.require<clang::VarDecl, clang::FunctionDecl>(written.name, "variable or function");
      configured.intrinsic = Intrinsic{Constant, written.constant->text};
    } else {
      found = names_.require<clang::CXXRecordDecl, clang::FunctionDecl>(written.name, "class or function");
    }
    if (configured.intrinsic) checkIntrinsicText(*configured.intrinsic, configured.location, diagnostics_);
    for (const auto [importer, decl] : found) {
      if (written.include)
        configured.includes = {{written.include->text, written.include->location, importer->unit->index()}};
      importer->configured[decl->getCanonicalDecl()] = configured;
    }
  }

  void configureReplacement(const config::Pair& written) {
    const Declarations originals = names_.require<clang::FunctionDecl>(written.key, "function");
    const Declarations targets = names_.require<clang::FunctionDecl>(written.value, "function");
    if (targets.empty()) return;
    const auto* method =
        originals.empty() ? nullptr : llvm::dyn_cast<clang::CXXMethodDecl>(originals[0].decl);
    if (method != nullptr && method->isPureVirtual() && !llvm::isa<clang::CXXDestructorDecl>(method)) {
      diagnostics_.warning(
          {written.key.location,
           quote(written.key.text) + " is pure virtual, so a virtual call never runs it or its replacement",
           {{{}, "replace its overrides, or list it under 'ignore'"}}});
    }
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
    std::vector<Found<clang::FunctionDecl>> named;
    for (const config::Text& name : listed) {
      names_.wantNamesakes(name);
      for (const auto [importer, decl] : names_.require<clang::FunctionDecl>(name, "function"))
        named.push_back({importer, decl->getAsFunction()});
    }
    std::vector<Found<clang::FunctionDecl>> all = named;
    for (const auto& importer : linker_.importers) {
      for (const clang::FunctionDecl* decl :
           llvm::make_filter_range(importer->index.functions, isMarkedEntry))
        all.push_back({importer.get(), decl});
      for (const clang::FunctionDecl* decl : importer->index.algorithms)
        all.push_back({importer.get(), decl});
    }
    findOwned(linker_, all);
    for (const auto& importer : linker_.importers) {
      for (const clang::FunctionDecl* decl :
           llvm::make_filter_range(importer->index.functions, isMarkedEntry))
        add(*importer, decl);
      for (Function* entry : importAlgorithms(*importer)) {
        if (!llvm::is_contained(result_.entryPoints, entry)) result_.entryPoints.push_back(entry);
      }
    }
    for (const auto [importer, decl] : named) add(*importer, decl);
  }

  std::vector<const Field*> members(const config::Text& name) {
    std::vector<const Field*> fields;
    for (const auto [importer, decl] : names_.require<clang::FieldDecl>(name, "member")) {
      if (const Field* field = importer->field(llvm::cast<clang::FieldDecl>(decl))) fields.push_back(field);
    }
    return fields;
  }

  /// The parameters that a key such as `smooth.samples` names.
  std::vector<const Variable*> parameters(const config::Text& key) {
    std::vector<const Variable*> found;
    std::vector<std::string> paths;
    for (const Function* entry : result_.entryPoints) {
      for (const Variable* parameter : entry->parameters) {
        for (const std::string& name : {entry->displayName, entry->name}) {
          if (paths.emplace_back(name + "." + parameter->name) == pathInTree(key.text))
            found.push_back(parameter);
        }
      }
    }
    if (found.empty())
      diagnostics_.error(key.location, quote(key.text) + " is not a parameter of an entry point" +
                                           suggestNearest(key.text, paths));
    return found;
  }

  void bind(const config::Binding& written, Variant& variant) {
    const std::size_t errors = diagnostics_.errorCount();
    addBinding(linker_, written, variant);
    result_.settings.hasFaultyBindings |= diagnostics_.errorCount() != errors;
  }

  void addExtent(const config::Pair& written) {
    const auto add = [&](const auto* declaration, auto& extents, const Variable* global) {
      if (declaration == nullptr) return;
      if (const Record* record = declaration->type->record;
          declaration->type->is(TypeKind::Pointer) ||
          (record != nullptr && record->is(RecordKind::Owner) && !isPath(written.key) && global == nullptr)) {
        extents[declaration] = {written.value.text, written.value.location, global};
      } else {
        diagnostics_.error(written.key.location,
                           quote(written.key.text) + " is not a pointer, so it has no extent");
      }
    };
    Settings& settings = result_.settings;
    if (isPath(written.key)) {
      for (const Variable* parameter : parameters(written.key))
        add(parameter, settings.parameterExtents, nullptr);
      return;
    }
    for (const auto [importer, decl] :
         names_.require<clang::FieldDecl, clang::VarDecl>(written.key, "member or global")) {
      if (const auto* member = llvm::dyn_cast<clang::FieldDecl>(decl)) {
        add(importer->field(member), settings.memberExtents, nullptr);
      } else {
        const Variable* global = importer->global(llvm::cast<clang::VarDecl>(decl));
        add(global, settings.parameterExtents, global);
      }
    }
  }

  void configureConstant(const config::Text& key) {
    if (isPath(key)) return;
    for (const auto [importer, decl] : names_.require<clang::FieldDecl>(key, "member"))
      importer->configured[decl->getCanonicalDecl()].isConstant = true;
  }

  /// The written value as a literal of this type.
  Expr* constantFor(const config::Pair& written, const Type* type) {
    const auto refuse = [&](const config::Text& text, const std::string& why) {
      diagnostics_.error(text.location, quote(text.text) + why);
      return nullptr;
    };
    if (!type->isArithmetic() && !type->is(TypeKind::Enum))
      return refuse(written.key, " is not a number or an enum, so it cannot be a constant");
    names_.wantNamesakes(written.value);
    Expr* found = nullptr;
    for (const auto& importer : linker_.importers) {
      const auto* probe = llvm::dyn_cast_or_null<clang::VarDecl>(
          importer->unit->probed({Probe::Kind::Value, written.value.text}));
      const clang::APValue* value = probe != nullptr && probe->hasInit() ? probe->evaluateValue() : nullptr;
      if (value == nullptr || (!value->isInt() && !value->isFloat())) continue;
      const Expr* given = importer->constant(*value, probe->getType(), written.value.location);
      const bool isOtherEnum = given->type->is(TypeKind::Enum) && given->type != type->unqualified;
      if (isOtherEnum || (!type->is(TypeKind::Floating) &&
                          (value->isFloat() || wrapTo(type, given->integer) != given->integer)))
        return refuse(written.value, " is not a value of type " + quote(describe(type->unqualified)));
      Expr* literal = linker_.program.literal(type, given->integer, written.value.location);
      literal->floating = type->count == 32 ? static_cast<float>(given->floating) : given->floating;
      if (found != nullptr &&
          (found->integer != literal->integer ||
           std::bit_cast<std::uint64_t>(found->floating) != std::bit_cast<std::uint64_t>(literal->floating)))
        return refuse(written.value, " has different values in different sources");
      found = literal;
    }
    if (found != nullptr) return found;
    names_.wantWords(written.value);
    return refuse(written.value, " is not a number, or a constant that the sources declare");
  }

  void addConstant(const config::Pair& written, Variant& variant) {
    const auto add = [&](const auto& declarations) {
      for (const auto* declaration : declarations) {
        const Type* type = declaration->type->withoutReference();
        Expr* value = constantFor(written, type);
        if (value == nullptr) continue;
        // Variants that agree on a value share its variable, and so their kernel.
        Variable*& constant = constants_[{written.key.text, value->type, value->integer,
                                          std::bit_cast<std::uint64_t>(value->floating)}];
        if (constant == nullptr) {
          constant = linker_.program.add(Variable{.name = llvm::StringRef(declaration->name).rtrim('_').str(),
                                                  .type = linker_.program.qualified(type, true),
                                                  .location = declaration->location,
                                                  .storage = Storage::Constant,
                                                  .value = value});
          if (!variant.name.empty() && isIdentifier(variant.name)) constant->name += "_" + variant.name;
        }
        variant.constants[declaration] = constant;
        result_.settings.constantKeys[constant] = written.key.text;
      }
    };
    if (isPath(written.key)) return add(parameters(written.key));
    add(members(written.key));
  }

  Linker& linker_;
  Diagnostics& diagnostics_;
  NameLookup names_;
  Resolved result_;
  std::map<std::tuple<std::string, const Type*, Int, std::uint64_t>, Variable*> constants_;
};

}  // namespace

std::set<Probe> probesFor(const config::Config& config) {
  std::set<Probe> probes;
  const auto add = [&](const config::Text& text) {
    const std::optional<ConfigName> name = splitName(text.text);
    if (!name || findPathDot(text.text) != std::string::npos || text.text == "*") return;
    if (!name->last.starts_with("operator") && !name->last.starts_with('~'))
      probes.insert({Probe::Kind::Type, name->withoutSignature()});
    if (!name->arguments.empty()) probes.insert({Probe::Kind::Address, name->withoutSignature()});
    if (!name->signature.empty()) probes.insert({Probe::Kind::Type, "void" + name->signature});
    if (!name->scope.empty()) probes.insert({Probe::Kind::Type, name->scope});
    if (!name->scope.empty() && name->scope.find('<') == std::string::npos)
      probes.insert({Probe::Kind::Namespace, name->scope});
  };
  const auto addBindings = [&](const std::vector<config::Binding>& bindings) {
    for (const config::Binding& binding : bindings) {
      add(binding.key);
      if (!isPath(binding.key) && isSafe(binding.key.text))
        probes.insert({Probe::Kind::Type, binding.key.text});
      llvm::for_each(binding.classes, add);
    }
  };
  addBindings(config.bindings);
  addBindings(config.overrides);
  const auto addConstant = [&](const config::Pair& constant) {
    add(constant.key);
    if (isSafe(constant.value.text)) probes.insert({Probe::Kind::Value, constant.value.text});
  };
  llvm::for_each(config.constants, addConstant);
  for (const config::Variant& variant : config.variants) {
    addBindings(variant.bindings);
    llvm::for_each(variant.constants, addConstant);
  }
  llvm::for_each(config.entryPoints, add);
  for (const config::Text& name : config.entryPoints) probes.insert({Probe::Kind::Entry, name.text});
  llvm::for_each(config.perThread, add);
  llvm::for_each(config.independent, add);
  for (const config::Text& text : config.ignored) {
    add(text);
    // It may be a static local of that function.
    if (const std::optional<ConfigName> name = splitName(text.text); name && !name->scope.empty())
      add({name->scope, text.location});
  }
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
