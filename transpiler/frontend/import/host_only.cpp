#include "frontend/import/host_only.hpp"

#include "frontend/clang_versions.hpp"
#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::isa;

std::optional<Addition> remedyForRandomness(const clang::FunctionDecl* decl) {
  static const std::map<llvm::StringRef, const char*> kDraws = {{"rand", "inlay::random_int"},
                                                                {"random", "inlay::random_long"},
                                                                {"lrand48", "inlay::random_long"},
                                                                {"drand48", "inlay::random_double"}};
  if (!decl->isExternC()) return std::nullopt;
  const std::string name = decl->getNameAsString();
  if (llvm::is_contained({"srand", "srandom", "srand48"}, name))
    return Addition{"ignore", name, "",
                    "the device's numbers do not depend on this seed, but on inlay::seed_random_stream"};
  const auto draw = kDraws.find(name);
  if (draw == kDraws.end()) return std::nullopt;
  return Addition{"replace", name, draw->second,
                  "other numbers than the host's, from a stream for each iteration"};
}

}  // namespace

std::optional<unsigned> fileParameterOf(const clang::FunctionDecl* function) {
  if (function == nullptr || !function->isExternC() || function->getNumParams() == 0) return std::nullopt;
  if (llvm::is_contained({"fprintf", "fflush"}, simpleName(function))) return 0;
  if (!llvm::is_contained({"fputs", "fputc", "putc", "fwrite"}, simpleName(function))) return std::nullopt;
  return function->getNumParams() - 1;
}

Diagnostic lackOfOutput(const std::string& name, const std::string& ignorable) {
  const std::string advice =
      "use printf; or to do without the output, list " + quote(ignorable) + " under 'ignore' in {config}";
  return {{}, name + " does not exist on the device", {{{}, advice}}, advice};
}

Diagnostic lackOfStream(const std::string& ignorable, bool isOutput) {
  const std::string name = quote(ignorable);
  if (isOutput) return lackOfOutput(name, "std::ostream");
  return {{},
          name + " does not exist on the device",
          {{{},
            adviceToIgnore(ignorable) +
                "; or name a device version of the function that uses it under 'replace'"}},
          adviceToIgnore(ignorable)};
}

bool readsRest(const clang::Stmt* body) {
  return anyPart(body, [](const clang::Stmt* part) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(part);
    return call != nullptr && call->getDirectCallee() != nullptr &&
           simpleName(call->getDirectCallee()).ends_with("va_start");
  });
}

Diagnostic lackOfRest(Importer& importer, const Function& function, bool hasBody) {
  const std::string text = quote(function.displayName) +
                           (hasBody ? " reads what it is given for '...', which device functions cannot"
                                    : " has no body in the sources");
  const bool isReplacement = llvm::any_of(importer.configured, [&](const auto& entry) {
    const Found<clang::FunctionDecl>& replacement = entry.second.replacement;
    return replacement && replacement.importer->function(replacement.decl) == &function;
  });
  if (isReplacement)
    return {
        function.location, text, {{{}, "give the replacement a body that uses only the named parameters"}}};
  const std::string advice = adviceToIgnore(function.displayName);
  return {{},
          text,
          {{{}, advice + "; or name a version that uses only the named parameters under 'replace'"}},
          advice};
}

std::optional<Diagnostic> reachedThoughIgnored(Importer& importer, const clang::FunctionDecl* decl) {
  if (isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(decl)) return std::nullopt;
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(decl);
  const bool overrides = method != nullptr && method->size_overridden_methods() != 0;
  if (!importer.isIgnored(decl) && (!overrides || !importer.isIgnored(tagType(method->getParent()))))
    return std::nullopt;
  const std::string text =
      quote(importer.displayName(decl)) + " is left out by 'ignore', but this calls it through ";
  if (!overrides)
    return Diagnostic{{},
                      text + "a pointer or 'replace'",
                      {{{},
                        "list the pointer under 'ignore' in {config}; or name an empty version of the "
                        "function under 'replace' in its place"}}};
  while (method->size_overridden_methods() != 0) method = *method->begin_overridden_methods();
  const std::string advice = adviceToIgnore(importer.displayName(method));
  return Diagnostic{{}, text + "its interface", {{{}, advice}}, advice};
}

Diagnostic missingBody(const Function& function, const clang::FunctionDecl* decl, bool isLibrary) {
  // Users know a library's class, but not its private functions.
  const bool isInternal = isLibrary && function.parent != nullptr && simpleName(decl).starts_with('_');
  const std::string name = quote(simpleName(decl) == "__errno_location" ? "errno"
                                 : isInternal                           ? function.parent->displayName
                                                                        : function.displayName);
  if (std::optional<Addition> remedy = remedyForRandomness(decl))
    return {{}, name + " does not exist on the device", {}, name, std::move(remedy)};
  if (simpleName(decl).starts_with("__builtin_va_")) {
    return {{},
            "this needs a library function that reads '...', which the device does not have",
            {{{}, "name a device version of the function that calls it under 'replace' in {config}"}},
            "the library's variadic functions"};
  }
  if (isLibrary && fileParameterOf(decl)) return lackOfOutput(name, "FILE");
  if (isLibrary && simpleName(decl).ends_with("printf")) {
    const std::string advice = "if its text only goes to a log, list " + name + " under 'ignore' in {config}";
    return {{},
            name + " does not exist on the device",
            {{{}, advice + "; or name a device version under 'replace'"}},
            name};
  }
  if (isLibrary) {
    return {
        {},
        name + " does not exist on the device",
        {{{}, "name a device version of it, or of the function that calls it, under 'replace' in {config}"}},
        name};
  }
  if (isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(decl)) {
    return {{},
            name + " has no body in the sources",
            {{function.location, "it is declared here"},
             {{},
              "add the file that defines it to the sources, or name a device version under 'replace' in "
              "{config}; if the class only serves the host, list it under 'ignore'"}},
            "the bodies of " + function.parent->displayName};
  }
  return {
      {},
      name + " has no body in the sources",
      {{function.location, "it is declared here"},
       {{},
        "add the file that defines it to the sources or its target to BODIES_FROM, or name a device version "
        "under 'intrinsics' or 'replace' in {config}" +
            std::string(decl->getReturnType()->isVoidType()
                            ? "; if it only serves the host, list it under 'ignore'"
                            : "")}}};
}

}  // namespace inlay::frontend
