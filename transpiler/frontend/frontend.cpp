#include "frontend/frontend.hpp"

#include "frontend/host/closures.hpp"
#include "frontend/host/extents.hpp"
#include "frontend/host/host.hpp"
#include "frontend/library/algorithms.hpp"
#include "frontend/lookup/catalogue.hpp"
#include "frontend/lookup/lookup.hpp"

namespace inlay::frontend {
namespace {

class ClangSources final : public Sources {
 public:
  ClangSources(Linker& linker, const config::Config& config, std::function<void()> requireAll)
      : linker_(linker), resolved_(resolve(config, linker)), requireAll_(std::move(requireAll)) {}

  void requireAll() override { requireAll_(); }

  const std::vector<Function*>& entryPoints() const override { return resolved_.entryPoints; }
  const Settings& settings() const override { return resolved_.settings; }
  void reconfigure(std::vector<Function*> entryPoints, Settings settings) override {
    resolved_.entryPoints = std::move(entryPoints);
    resolved_.settings = std::move(settings);
  }

  std::vector<EntryDeclaration> entryDeclarations() override {
    return frontend::entryDeclarations(linker_, resolved_.entryPoints);
  }
  std::string nameInConfig(const Function& function) override {
    return frontend::nameInConfig(linker_, function);
  }
  std::vector<Record*> polymorphicClasses() override { return frontend::polymorphicClasses(linker_); }
  std::vector<const Type*> typesOfGlobals() override { return frontend::typesOfGlobals(linker_); }

  void define(Function& function) override {
    if (function.isDefined) return;
    const auto [importer, decl] = linker_.functionDecls.at(&function);
    importer->define(function, decl);
  }

  std::vector<Function*> overriders(const Record& record, const Function& method) override {
    const auto [known, isNew] = overriders_.try_emplace(record.origin);
    if (isNew) {
      const auto [importer, decl] = linker_.recordDecls.at(record.origin);
      clang::CXXFinalOverriderMap finals;
      decl->getFinalOverriders(finals);
      for (const auto& [overridden, bySubobject] : finals) {
        // The map lists only the methods that override nothing, but a call may name any along the way.
        const std::function<void(const clang::CXXMethodDecl*, const clang::CXXMethodDecl*)> note =
            [&](const auto* called, const auto* run) {
              std::vector<Function*>& runs = known->second[importer->function(called)];
              if (!llvm::is_contained(runs, importer->function(run))) runs.push_back(importer->function(run));
              for (const clang::CXXMethodDecl* earlier : called->overridden_methods()) note(earlier, run);
            };
        for (const auto& [subobject, methods] : bySubobject)
          note(methods.front().Method, methods.front().Method);
      }
    }
    return known->second[&method];
  }

  std::vector<Record*> implementations(const Record& interface) override {
    const auto [home, decl] = linker_.recordDecls.at(&interface);
    home->want(Topic::Implementations, decl);
    return implementationsAtHand(interface);
  }

  std::vector<Record*> implementationsAtHand(const Record& interface) override {
    const auto [home, wanted] = linker_.recordDecls.at(&interface);
    llvm::SetVector<Record*> found;
    for (const auto [importer, twin] : home->everywhere(wanted)) {
      std::vector<const clang::CXXRecordDecl*> classes = importer->index.classes;
      classes.push_back(twin);
      for (const clang::CXXRecordDecl* decl : classes) {
        if (!decl->hasDefinition() || decl->isAbstract() ||
            (!clang::declaresSameEntity(decl, twin) && !decl->isDerivedFrom(twin)))
          continue;
        found.insert(importer->record(decl));
      }
    }
    return {found.begin(), found.end()};
  }

  Binding callables(const Type& holder) override {
    if (linker_.wants != nullptr)
      linker_.wants->questions.emplace(Topic::Callables,
                                       holder.record != nullptr ? holder.record->displayName : holder.name);
    Binding found;
    for (const auto& importer : linker_.importers) importer->addCallables(holder, found);
    return found;
  }

  Record* holderOf(const Record& interface, const Record& functor) override {
    const auto [home, decl] = linker_.recordDecls.at(&functor);
    for (const auto [importer, twin] : home->everywhere(decl)) {
      const clang::QualType function = importer->functionTypeOf(interface);
      if (!function.isNull()) return importer->holderOf(function, tagType(twin));
    }
    return noHolder(interface);
  }

  Record* holderOf(const Record& interface, const Function& target) override {
    const auto [home, decl] = linker_.functionDecls.at(&target);
    for (const auto [importer, twin] : home->everywhere(decl)) {
      const clang::QualType function = importer->functionTypeOf(interface);
      if (function.isNull()) continue;
      // The host may hold it with or without its `noexcept`, so a launch takes the two types for one.
      clang::ASTContext& context = importer->context();
      return importer->holderOf(function, context.getPointerType(context.getFunctionTypeWithExceptionSpec(
                                              twin->getType(), clang::EST_None)));
    }
    return noHolder(interface);
  }

  Function* functionOf(const Record& closure) override {
    const auto [importer, decl] = linker_.recordDecls.at(&closure);
    const bool converts = decl->isLambda() && decl->isCapturelessLambda() && !decl->isGenericLambda();
    return converts ? importer->boundFunction(decl->getLambdaStaticInvoker()) : nullptr;
  }

  HostType hostType(const Field& field) override {
    const auto [importer, decl] = linker_.fieldDecls.at(field.origin);
    return frontend::hostType(*importer,
                              field.isIndirect ? decl->getType().getNonReferenceType() : decl->getType());
  }

  HostType hostType(const Variable& variable) override {
    if (const auto found = linker_.variableDecls.find(&variable); found != linker_.variableDecls.end())
      return hostTypeOf(found->second);
    const auto [importer, decl] =
        linker_.recordDecls.at(variable.type->element->record->origin);  // the object of a method
    return frontend::hostType(*importer, importer->context().getLValueReferenceType(tagType(decl)));
  }

  std::size_t offsetOfBase(const Record& whole, const Record& base) override {
    const auto [importer, decl] = linker_.recordDecls.at(whole.origin);
    return frontend::offsetOfBase(*importer, decl, *base.origin, decl).value_or(0);
  }

  HostName hostName(const Record& record) override {
    const auto found = linker_.recordDecls.find(record.origin);
    if (found == linker_.recordDecls.end()) return {};
    const auto [importer, decl] = found->second;
    if (!record.is(RecordKind::Holder) && decl->getQualifiedNameAsString().starts_with("inlay::builtins::"))
      return {};
    if (!record.is(RecordKind::Holder)) return frontend::hostName(*importer, tagType(decl));
    const clang::QualType target = decl->field_begin()->getType();
    HostName name = frontend::hostName(*importer, target);
    if (const clang::CXXRecordDecl* functor = target->getAsCXXRecordDecl();
        functor != nullptr && functor->isLambda()) {
      const std::string identity = importer->lambdas.identityOf(functor);
      if (!identity.empty() || !hasPortableName(functor)) name.mangled = identity;
    }
    return name;
  }

  bool fixLayout(const Record& closure) override {
    const auto [importer, decl] = linker_.recordDecls.at(closure.origin);
    return importer->lambdas.fixLayout(decl);
  }

  HostName hostOwner(const Record& holder) override {
    Importer& importer = *linker_.recordDecls.at(holder.origin).importer;
    return frontend::hostName(importer, importer.functionTypeOf(*holder.origin->ancestors.at(0)));
  }

  std::string hostIdentity(const Function& function) override {
    const auto [importer, decl] = linker_.functionDecls.at(function.origin);
    if (function.role == Role::Algorithm) return algorithmIdentity(*importer, decl);
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(decl);
    return method != nullptr && method->isLambdaStaticInvoker()
               ? importer->lambdas.identityOf(method->getParent())
               : "";
  }

  std::optional<std::string> rewrittenSource(std::size_t source) override {
    return importerOf(source)->lambdas.rewrittenSource();
  }

  HostName hostName(const Variable& global) override {
    const auto [importer, decl] = linker_.variableDecls.at(&global);
    return frontend::hostName(*importer, decl);
  }

  HostAddress hostFunction(const Function& function) override {
    const auto [importer, decl] = linker_.functionDecls.at(function.origin);
    return hostAddress(*importer, decl);
  }

  bool isLinked(std::size_t source) const override { return importerOf(source) != nullptr; }

  std::vector<std::string> bodilessIntrinsics(std::size_t source) override {
    return frontend::bodilessIntrinsics(*importerOf(source));
  }

  Addition proposeExtent(const Field& field) override {
    const auto [importer, decl] = linker_.fieldDecls.at(field.origin);
    return frontend::proposeExtent(*importer, llvm::cast<clang::FieldDecl>(decl));
  }

  std::map<std::string, HostAddress> hostMembers(const Record& record,
                                                 const std::vector<std::string>& names) override {
    const auto [importer, decl] = linker_.recordDecls.at(record.origin);
    std::map<std::string, HostAddress> members;
    for (const std::string& name : names) {
      for (const clang::NamedDecl* found : importer->unit->lookUp(decl, name)) {
        const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(found);
        const bool isCallable = method != nullptr && (method->isConst() || method->isStatic());
        if (std::string value = integerConstant(*importer, found); !value.empty()) {
          members[name] = {{}, "", false, std::move(value)};
        } else if (const auto* field = llvm::dyn_cast<clang::FieldDecl>(found);
                   field && field->isBitField()) {
          members[name] = {{}, "", false, "", true};
        } else if (isCallable || llvm::isa<clang::FieldDecl, clang::VarDecl>(found)) {
          members[name] = hostAddress(*importer, llvm::cast<clang::ValueDecl>(found));
        }
      }
    }
    return members;
  }

  const HostMacros& macros(std::size_t source) const override { return importerOf(source)->unit->macros(); }

  std::vector<std::string> includeDirectories(std::size_t source) const override {
    return importerOf(source)->unit->includeDirectories();
  }

 private:
  Importer* importerOf(std::size_t source) const {
    const auto found =
        llvm::find_if(linker_.importers, [&](const auto& one) { return one->unit->index() == source; });
    return found != linker_.importers.end() ? found->get() : nullptr;
  }

  /// Another source may have both the std::function and the target.
  // NOLINTNEXTLINE(readability-make-member-function-const): it adds a question
  Record* noHolder(const Record& interface) {
    if (linker_.wants != nullptr) linker_.wants->questions.emplace(Topic::Callables, interface.displayName);
    return nullptr;
  }

  static HostType hostTypeOf(Found<clang::ValueDecl> found) {
    const clang::FunctionDecl* accessor = found.decl->getAsFunction();
    return frontend::hostType(*found.importer,
                              accessor != nullptr ? accessor->getReturnType() : found.decl->getType());
  }

  Linker& linker_;
  Resolved resolved_;
  std::function<void()> requireAll_;
  std::map<const Record*, std::map<const Function*, std::vector<Function*>>> overriders_;
};

}  // namespace

std::unique_ptr<Sources> sourcesOf(Linker& linker, const config::Config& config,
                                   std::function<void()> requireAll) {
  return std::make_unique<ClangSources>(linker, config, std::move(requireAll));
}

}  // namespace inlay::frontend
