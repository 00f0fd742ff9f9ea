// Functions: their signatures, attributes, and where their bodies are.
#include "frontend/import/body.hpp"
#include "frontend/import/host_only.hpp"
#include "frontend/import/intrinsic_text.hpp"
#include "frontend/import/linking.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/locks.hpp"
#include "frontend/limits.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// Operators that CUDA C++ can overload to the same effect. Assignment is left to the compiler.
std::string printableSymbol(const clang::FunctionDecl* decl) {
  static const std::set<std::string_view> kNamedInstead = {"=",   "->", "->*", ",",
                                                           "<=>", "&&", "||",  "co_await"};
  if (!decl->isOverloadedOperator() || decl->isStatic()) return "";
  const std::string symbol = clang::getOperatorSpelling(decl->getOverloadedOperator());
  const std::size_t operands = decl->getNumParams() + (decl->isCXXInstanceMember() ? 1 : 0);
  const bool hidesAddress = symbol == "&" && operands == 1;
  const bool needsCxx23 = (symbol == "[]" && operands != 2) || decl->hasCXXExplicitFunctionObjectParameter();
  return kNamedInstead.contains(symbol) || hidesAddress || needsCxx23 || isIdentifier(symbol.substr(0, 3))
             ? ""
             : symbol;
}

/// Library functions whose call would only be noise in the .cu.
bool isVocabulary(const clang::FunctionDecl* decl) {
  const auto isThinClass = [](clang::QualType type) {
    const LibraryClass kind = classify(type.getNonReferenceType());
    return kind == LibraryClass::Iterator || kind == LibraryClass::SmartPointer ||
           kind == LibraryClass::Function;
  };
  if (isAnnotated(decl, "native") || isAnnotated(decl, "parallel_for") || isAnnotated(decl, "random_hook"))
    return true;
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(decl)) {
    if (isInlays(method) && (method->getParent()->isLambda() || method->isVirtual())) return true;
    const LibraryClass kind = classify(method->getParent());
    return kind == LibraryClass::Iterator || kind == LibraryClass::Array ||
           simpleName(method->getParent()) == "__array_traits";
  }
  if (decl->isOverloadedOperator()) {
    return llvm::any_of(decl->parameters(),
                        [&](const auto* parameter) { return isThinClass(parameter->getType()); });
  }
  const auto* scope = dyn_cast<clang::NamespaceDecl>(decl->getDeclContext());
  const auto takesSpan = [](const auto* parameter) {
    return isSpanLike(classify(parameter->getType().getNonReferenceType()));
  };
  if (scope != nullptr && scope->getName() == "builtins") return llvm::any_of(decl->parameters(), takesSpan);
  const auto isNumber = [](const auto* parameter) { return parameter->getType()->isScalarType(); };
  return decl->isInStdNamespace() && builtinIntrinsic(simpleName(decl)) &&
         llvm::all_of(decl->parameters(), isNumber);
}

/// An intrinsic that names a function of <cmath> with that function's own signature.
bool isMathFunction(const Function& function) {
  const std::string& name = function.intrinsic->text;
  const std::optional<Intrinsic> known = builtinIntrinsic(name);
  const bool takesFloats = name.ends_with('f') && builtinIntrinsic(name.substr(0, name.size() - 1));
  const bool yieldsInteger = name.starts_with("is") || name.starts_with("ilogb") || name.starts_with("lr") ||
                             name.starts_with("ll") || name == "signbit";
  return known && known->isPure() && known->text == name && !yieldsInteger &&
         function.result->is(TypeKind::Floating) && (!takesFloats || function.result->count == 32) &&
         !function.parameters.empty() &&
         std::ranges::all_of(function.parameters, [&](const Variable* parameter) {
           return parameter->type->unqualified == function.result;
         });
}

/// An intrinsic constant that is made of what the table knows to be pure, such as the indices of a thread.
bool neverChanges(const std::string& expression) {
  return std::ranges::all_of(identifiersIn(expression), [](const std::string& word) {
    return operationSpelled(word).effect == Effect::None || llvm::is_contained({"x", "y", "z"}, word);
  });
}

/// A declaration need not have the signature of the pure function that it names, so that is not trusted here.
Effect effectOf(const Intrinsic& declared) {
  if (declared.kind == Intrinsic::Kind::Constant)
    return neverChanges(declared.text) ? Effect::None : Effect::Unknown;
  const Effect effect = operationSpelled(declared.text).effect;
  const bool isTrusted = effect == Effect::Atomic || effect == Effect::Prints ||
                         ((effect == Effect::Shuffle || effect == Effect::None) && declared.isInlays);
  return isTrusted && !declared.isSupplied ? effect : Effect::Unknown;
}

Role roleOf(const clang::FunctionDecl* decl) {
  for (const auto& [annotation, role] : {std::pair{"random_hook", Role::RandomHook},
                                         {"nested", Role::IsNested},
                                         {"iteration", Role::Iteration},
                                         {"apply", Role::Apply},
                                         {"join", Role::Join},
                                         {"grouping", Role::IsGrouping},
                                         {"converts", Role::Converts},
                                         {"vouches", Role::Vouches},
                                         {"hashes", Role::Hashes},
                                         {"three_way", Role::ThreeWay},
                                         {"adopted", Role::Adopted}}) {
    if (isAnnotated(decl, annotation)) return role;
  }
  return isAnnotated(decl, "entry") && isInlays(decl) ? Role::Algorithm : Role::None;
}

/// A lambda's loops are written in the function round it too.
bool isIndependent(const Importer& importer, const clang::FunctionDecl* decl) {
  for (const clang::DeclContext* scope = decl; scope != nullptr; scope = scope->getParent()) {
    const auto* function = dyn_cast<clang::FunctionDecl>(scope);
    if (function == nullptr) continue;
    const clang::FunctionTemplateDecl* pattern = function->getPrimaryTemplate();
    if (importer.independent.contains(function->getCanonicalDecl()) ||
        (pattern != nullptr && importer.independent.contains(pattern->getCanonicalDecl())))
      return true;
  }
  return isAnnotated(decl, "independent");
}

}  // namespace

Configured Importer::markings(const clang::NamedDecl* decl) {
  std::vector<const clang::Decl*> keys = {decl->getCanonicalDecl()};
  if (const auto* function = dyn_cast<clang::FunctionDecl>(decl);
      function && function->getPrimaryTemplate()) {
    keys.push_back(function->getPrimaryTemplate()->getCanonicalDecl());
  }
  Configured marked;
  for (const clang::Decl* key : keys) {
    const auto found = configured.find(key);
    if (found == configured.end()) continue;
    marked = found->second;
    if (marked.intrinsic && marked.intrinsic->kind == Intrinsic::Kind::Function)
      marked.intrinsic->effect = effectOf(*marked.intrinsic);
    return marked;
  }
  using enum Intrinsic::Kind;
  for (const auto& [prefix, kind] :
       {std::pair{"function:", Function}, {"type:", Type}, {"constant:", Constant}}) {
    for (const Annotation& annotation : annotations(decl, prefix)) {
      marked.intrinsic = Intrinsic{kind, annotation.text};
      marked.location = unit->locate(annotation.location);
      checkIntrinsicText(*marked.intrinsic, marked.location, linker.diagnostics);
    }
  }
  for (const Annotation& annotation : annotations(decl, "supplied")) {
    marked.intrinsic = Intrinsic{.kind = Function, .text = identifier(decl, "supplied"), .isSupplied = true};
    marked.location = unit->locate(annotation.location);
  }
  if (marked.intrinsic) marked.intrinsic->isInlays = isInlays(decl);
  if (marked.intrinsic) marked.intrinsic->effect = effectOf(*marked.intrinsic);
  for (const Annotation& annotation : annotations(decl, "include:")) {
    marked.includes.push_back({annotation.text, unit->locate(annotation.location), unit->index()});
  }
  return marked;
}

Function* Importer::function(const clang::FunctionDecl* decl, ConstructorVersion version) {
  const std::string suffix =
      std::string(version.zeroesFirst ? "/zeroed" : "") + (version.buildsBase ? "/base" : "");
  if (const auto found = functions_.find(decl); suffix.empty() && found != functions_.end())
    return found->second;
  Function*& slot = linker.functions[unit->linkName(decl) + suffix];
  if (slot != nullptr) return slot;
  checkNameLength(*unit, decl);
  Function& function = *(slot = program.create<Function>());
  if (suffix.empty()) functions_[decl] = &function;
  linker.versions[&function] = version;
  linker.functionDecls[&function] = {this, decl};
  function.name = identifier(decl, "function");
  function.displayName = displayName(decl);
  function.symbol = printableSymbol(decl);
  function.location = locate(decl);
  function.isNative = unit->isLibrary(decl) && isVocabulary(decl);
  function.result = type(decl->getReturnType());
  if (function.isLibrary()) function.role = roleOf(decl);

  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(decl)) {
    const Type* object = type(tagType(method->getParent()));
    if (version.buildsBase) object = program.typeOf(asBase(object->record));
    const bool isConst =
        method->isConst() && !isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method);
    Variable* self = program.parameter(
        "self", program.referenceTo(program.qualified(object, isConst, method->isVolatile())));
    function.parent = object->record;
    function.isVirtual = method->isVirtual();
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(method)) {
      function.kind = FunctionKind::Constructor;
      function.result = object;
      function.self = self;
      function.copiesObject =
          constructor->isCopyOrMoveConstructor() && constructor->getNumParams() == 1 && !version.buildsBase;
      function.isNative = constructor->isDefaulted() || constructor->isInheritingConstructor();
    } else if (isa<clang::CXXDestructorDecl>(method)) {
      function.kind = FunctionKind::Destructor;
      function.self = self;
    } else if (method->isImplicitObjectMemberFunction()) {
      function.kind = FunctionKind::Method;
      function.parameters.push_back(self);
    }
  }
  for (const clang::ParmVarDecl* parameter : decl->parameters()) {
    Variable* variable = function.parameters.emplace_back(program.parameter(
        identifier(parameter, decl->isImplicit() ? "other" : "unnamed"), type(parameter->getType())));
    variable->location = locate(parameter);
    linker.variableDecls[variable] = {this, parameter};
  }
  if (!version.buildsBase) return &function;
  for (const Field* field : function.parent->fields) {
    if (field->isVirtualBase) function.parameters.push_back(program.parameter(field->name, field->type));
  }
  return &function;
}

void Importer::forwardTo(Function& function, const Configured& markings) {
  Function* target = markings.replacement.importer->function(markings.replacement.decl);
  const auto refuse = [&](const std::string& why) {
    linker.diagnostics.error(markings.location, quote(target->displayName) + " cannot replace " +
                                                    quote(function.displayName) + ": " + why);
  };
  const auto fits = [](const Type* from, const Type* to) {
    const bool keepsConst =
        to->element == nullptr ||
        !losesQualifiers(from->isReference() ? from->element : from, to->withoutReference());
    const Record* derived = from->withoutReference()->record;
    const Record* base = to->withoutReference()->record;
    const bool isCopied = !to->isReference() && base != nullptr && !base->hasTrivialCopy;
    return keepsConst && !isCopied &&
           (isSimilar(from->withoutReference(), to->withoutReference()) ||
            (derived && base && base->isPolymorphic && derived->derivesFrom(*base)));
  };
  if (function.kind == FunctionKind::Constructor)
    function.initializer = program.node(ExprKind::Aggregate, function.result, {}, function.location);
  std::vector<Variable*> parameters = function.parameters;
  if (function.self != nullptr) parameters.insert(parameters.begin(), function.self);
  if (target->parameters.size() != parameters.size()) {
    std::vector<std::string> types;
    types.reserve(parameters.size());
    for (const Variable* parameter : parameters) types.push_back(describe(parameter->type));
    return refuse("it must take (" + join(types) + ")" +
                  (function.kind != FunctionKind::Free ? ", the first being the object" : ""));
  }
  const Type* result = function.self != nullptr ? program.voidType() : function.result;
  if (!isSimilar(target->result, result)) return refuse("it must return " + quote(describe(result)));
  std::vector<Expr*> arguments;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Type* wanted = target->parameters[i]->type;
    if (!fits(parameters[i]->type, wanted)) {
      return refuse("parameter " + std::to_string(i + 1) + " must accept " +
                    quote(describe(parameters[i]->type)));
    }
    arguments.push_back(wanted->isReference() ? program.place(parameters[i]) : program.value(parameters[i]));
  }
  if (function.kind == FunctionKind::Constructor) {
    std::vector<const Type*> parts;
    parts.reserve(function.parent->bases.size() + function.parent->fields.size());
    for (const Base& base : function.parent->bases) parts.push_back(program.typeOf(base.record));
    for (const Field* field : function.parent->fields) parts.push_back(field->type);
    for (const Type* part : parts) {
      const Record* record = part->withoutArrays()->record;
      if (record != nullptr && (!record->hasTrivialCopy || record->writtenDestructor != nullptr))
        return refuse("its " + quote(record->displayName) + " needs a constructor of its own");
      function.initializer->operands.push_back(part->isScalar() ? program.literal(part, 0)
                                                                : program.zero(part));
    }
  }
  Expr* call = program.call(target, std::move(arguments), markings.location);
  function.body = {
      program.statement(call->type->is(TypeKind::Void) ? StmtKind::Expression : StmtKind::Return, call)};
  function.isReplaced = true;
  function.isNative = function.self == nullptr;
}

void Importer::define(Function& function, const clang::FunctionDecl* decl) {
  function.isDefined = true;
  // A check puts the answer in the place of each call.
  if (function.role == Role::IsNested || function.role == Role::IsGrouping) {
    function.intrinsic = Intrinsic{Intrinsic::Kind::Function, function.name};
    return;
  }
  const std::vector<Found<clang::FunctionDecl>> declarations = everywhere(decl);
  const auto isDefined = [](const Found<clang::FunctionDecl>& twin) { return twin.decl->isDefined(); };
  for (const auto [importer, twin] : declarations) {
    for (const Annotation& bounds : annotations(twin, "launch_bounds"))
      function.launchBounds = bounds.numbers;
    function.isIndependent |= isIndependent(*importer, twin);
    linker.hasVouchedLoop |= function.isIndependent;
    const Configured marked = importer->markings(twin);
    if (function.includes.empty()) function.includes = marked.includes;
    if (marked.replacement) {
      forwardTo(function, marked);
      // Nothing says that the replacement keeps a loop's iterations apart too.
      if (function.isReplaced && keepsThreadsApart(*this, decl, Foreign::TakesNoLock))
        function.body[0]->sharing = Sharing::Critical;
      return;
    }
    if (const std::optional<Diagnostic> problem = reachedThoughIgnored(*importer, twin)) {
      function.problem = program.add(*problem);
      return;
    }
    if (!marked.intrinsic) continue;
    function.intrinsic = marked.intrinsic;
    if (isMathFunction(function)) function.intrinsic = builtinIntrinsic(function.intrinsic->text);
    if (const auto* method = dyn_cast<clang::CXXMethodDecl>(twin)) {
      llvm::append_range(function.includes, importer->markings(method->getParent()).includes);
    }
    const bool isConstant = marked.intrinsic->kind == Intrinsic::Kind::Constant;
    if (marked.intrinsic->kind == Intrinsic::Kind::Type || function.self != nullptr) {
      linker.diagnostics.error(marked.location,
                               quote(function.displayName) + " cannot be this kind of intrinsic");
    } else if (isConstant && !twin->param_empty()) {
      linker.diagnostics.error(marked.location, "the intrinsic constant " + quote(function.displayName) +
                                                    " must have no parameters");
    }
    return;
  }
  if (function.role == Role::RandomHook && llvm::none_of(declarations, isDefined))
    return want(Topic::Definitions, decl);
  const auto [found, conflict] = findDefinition(declarations);
  if (conflict) {
    function.problem = program.add(*conflict);
    return;
  }
  if (decl->isVariadic() && !unit->isLibrary(decl) && (!found || readsRest(found.decl->getBody()))) {
    function.problem = program.add(lackOfRest(*this, function, static_cast<bool>(found)));
    return;
  }
  if (found) {
    if (!found.importer->defineAsAccessor(function, found.decl->getAsFunction()))
      BodyImporter(*found.importer, function).importBody(found.decl->getAsFunction());
    return;
  }
  // A pointer may lead to a function of the C library, which a direct call would have mapped.
  if (std::optional<Intrinsic> builtin =
          unit->isLibrary(decl) && decl->isExternC() ? builtinIntrinsic(simpleName(decl)) : std::nullopt;
      builtin && builtin->isPure()) {
    function.intrinsic = std::move(builtin);
    return;
  }
  function.problem = program.add(missingBody(function, decl, unit->isLibrary(decl)));
}

}  // namespace inlay::frontend
