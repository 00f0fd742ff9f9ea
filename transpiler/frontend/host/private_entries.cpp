#include "frontend/host/private_entries.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Token.h>

#include "config/config_name.hpp"
#include "frontend/clang_versions.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

llvm::StringRef beforeName(llvm::StringRef text, unsigned name) {
  text = text.take_front(name).rtrim();
  text.consume_back("template");
  return text.rtrim();
}

/// Where `&ns::Layer<float>::step` begins, given where its last word does.
unsigned startOfName(llvm::StringRef text, unsigned last) {
  const auto closes = [](char c) { return c == '>' || c == ')'; };
  text = beforeName(text, last);
  while (text.consume_back("::")) {
    text = text.rtrim();
    for (int depth = 0; !text.empty() && (depth > 0 || closes(text.back())); text = text.drop_back())
      depth += closes(text.back()) ? 1 : text.back() == '<' || text.back() == '(' ? -1 : 0;
    text = text.rtrim();
    while (!text.empty() && clang::isAsciiIdentifierContinue(text.back())) text = text.drop_back();
    text = text.rtrim();
  }
  text.consume_back("&");
  return text.size();
}

/// Where the template arguments end that begin at `offset`, if any do.
unsigned endOfArguments(llvm::StringRef text, unsigned offset) {
  if (!text.drop_front(offset).ltrim().starts_with("<")) return offset;
  for (int angles = 0, parentheses = 0; offset < text.size();) {
    const char c = text[offset++];
    parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
    angles += parentheses != 0 ? 0 : c == '<' ? 1 : c == '>' ? -1 : 0;
    if (c == '>' && angles == 0) break;
  }
  return offset;
}

/// The offset of the last declaration in a namespace that begins before this one.
unsigned declarationRound(const clang::DeclContext* scope, unsigned offset) {
  const clang::SourceManager& sources = scope->getParentASTContext().getSourceManager();
  unsigned found = 0;
  for (const clang::Decl* decl : scope->decls()) {
    const auto [file, begin] = sources.getDecomposedExpansionLoc(decl->getBeginLoc());
    if (file != sources.getMainFileID() || begin > offset || decl->isImplicit()) continue;
    const bool isScope = llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl);
    found = std::max(
        {found, begin, isScope ? declarationRound(llvm::cast<clang::DeclContext>(decl), offset) : 0});
  }
  return found;
}

/// Overloads that nothing uses may have no body, or be deleted.
std::string lendingOf(const std::string& key, const clang::CXXRecordDecl* owner, clang::DeclarationName name,
                      const std::string& arguments) {
  const clang::ASTContext& context = owner->getASTContext();
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = policy.FullyQualifiedName = true;
  const std::string scope = "::" + clang::QualType(tagType(owner)).getAsString(policy);
  const std::string address = "&" + scope + "::" + name.getAsString() + arguments;
  const auto lend = [&](const std::string& addresses) {
    const std::string tag =
        arguments.empty() ? key + "_use" : "decltype(::inlay::glue::argumentsOf" + arguments + "())";
    return "INLAY_LEND(" + key + ", (" + addresses + "), " + tag + ", " + scope + ") ";
  };
  const clang::DeclContextLookupResult overloads = owner->lookup(name);
  if (overloads.isSingleResult() || !arguments.empty()) return lend(address);
  std::vector<std::string> addresses;
  for (const clang::NamedDecl* found : overloads) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(found);
    if (method == nullptr || !method->isReferenced() || method->isDeleted()) continue;
    const clang::QualType type = method->isImplicitObjectMemberFunction()
                                     ? memberPointerType(method, owner)
                                     : context.getPointerType(method->getType());
    addresses.push_back("static_cast<" + type.getCanonicalType().getAsString(policy) + ">(" + address + ")");
  }
  return lend(join(addresses));
}

}  // namespace

void PrivateEntries::allow(const std::string& configuredName) {
  const std::optional<ConfigName> name = splitName(configuredName);
  if (const std::optional<ConfigName> scope = name ? splitName(name->scope) : std::nullopt)
    allowed_[{scope->last, name->last}].insert(name->arguments);
}

void PrivateEntries::noteToken(const clang::SourceManager& sources, const clang::Token& token) {
  if (allowed_.empty() || token.isAnnotation()) return;
  if (!std::exchange(isAtStart_, token.isOneOf(clang::tok::semi, clang::tok::l_brace, clang::tok::r_brace)))
    return;
  const auto [file, offset] = sources.getDecomposedExpansionLoc(token.getLocation());
  if (file == sources.getMainFileID()) starts_.insert(offset);
}

bool PrivateEntries::excuses(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& message) {
  advice_.clear();
  if (level == clang::DiagnosticsEngine::Note) return isExcusing_;
  isExcusing_ = false;
  if (message.getID() != clang::diag::err_access ||
      message.getArgKind(1) != clang::DiagnosticsEngine::ak_declarationname)
    return false;
  const auto name = clang::DeclarationName::getFromOpaqueInteger(message.getRawArg(1));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): as Clang keeps it
  const auto type = clang::QualType::getFromOpaquePtr(reinterpret_cast<void*>(message.getRawArg(3)));
  const clang::CXXRecordDecl* owner = type->getAsCXXRecordDecl();
  const clang::SourceManager& sources = message.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(message.getLocation());
  const clang::DeclContextLookupResult overloads = owner->lookup(name);
  const bool hasTemplate = llvm::any_of(overloads, llvm::IsaPred<clang::FunctionTemplateDecl>);
  const bool hasPlain = llvm::any_of(overloads, llvm::IsaPred<clang::CXXMethodDecl>);
  const llvm::StringRef text = sources.getBufferData(file);
  const unsigned end = offset + name.getAsString().size();
  const unsigned last = hasTemplate ? endOfArguments(text, end) : end;
  const auto isOfNested = [&](const auto& entry) { return entry.first.first == name.getAsString(); };
  if (llvm::any_of(allowed_, isOfNested) && text.substr(end).ltrim().starts_with("::"))
    advice_ = "to launch a member of this class, name the class as 'decltype(object)'";
  // A call stays an error: only the name is lent.
  if ((!hasTemplate && !hasPlain) || !beforeName(text, offset).ends_with("::") ||
      text.slice(offset, end) != name.getAsString() || text.substr(last).ltrim().starts_with("("))
    return false;
  if (!allowed_.contains({owner->getNameAsString(), name.getAsString()})) {
    advice_ = "to launch it, list it under 'entry_points' in the configuration";
  } else if (file != sources.getMainFileID()) {
    advice_ = "name a private entry point in the source file itself, not in a header";
  } else if (!hasPlain && last == end) {
    advice_ = "write its template arguments, as they stand under 'entry_points'";
  }
  if (!advice_.empty()) return false;
  Use& use = uses_.try_emplace(startOfName(text, offset), Use{offset, end, last, name}).first->second;
  if (!llvm::is_contained(use.classes, owner)) use.classes.push_back(owner);
  return isExcusing_ = true;
}

// `&Class::name` becomes `key<Class>()`, and `&Class::name<A>` becomes `key<Class,
// decltype(argumentsOf<A>())>()`.
void PrivateEntries::rewrite(const clang::ASTContext& context, std::map<unsigned, std::string>& insertions,
                             std::set<unsigned>& blanks) const {
  const llvm::StringRef text =
      context.getSourceManager().getBufferData(context.getSourceManager().getMainFileID());
  for (const auto& [begin, use] : uses_) {
    const std::string key = "inlay_private_" + std::to_string(begin);
    const llvm::StringRef name = text.slice(use.name, use.end);
    std::string& before =
        insertions[*--starts_.upper_bound(declarationRound(context.getTranslationUnitDecl(), begin))];
    before += "INLAY_LENDER(" + key + ", " + name.str() + ") ";
    const bool isTemplate = use.endOfArguments != use.end;
    for (const clang::CXXRecordDecl* owner : use.classes) {
      if (!isTemplate) before += lendingOf(key, owner, use.declared, "");
      for (const std::string& arguments : allowed_.at({owner->getNameAsString(), name.str()})) {
        if (isTemplate && !arguments.empty()) before += lendingOf(key, owner, use.declared, arguments);
      }
    }

    const unsigned colons = text.take_front(use.name).rfind("::");
    insertions[begin] +=
        " " + key +
        (text.slice(begin, colons).split('<').first.split('(').first.contains("::") ? "<typename " : "<");
    insertions[use.endOfArguments].insert(0, isTemplate ? "())>()" : ">()");
    if (isTemplate) insertions[use.end] = ", decltype(::inlay::glue::argumentsOf";
    if (text[begin] == '&') blanks.insert(begin);
    for (unsigned offset = colons; offset < use.end; ++offset) {
      if (!clang::isWhitespace(text[offset])) blanks.insert(offset);
    }
  }
}

}  // namespace inlay::frontend
