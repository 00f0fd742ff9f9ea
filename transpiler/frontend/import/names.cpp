// Names for messages, for the .cu and for the host glue.
#include <llvm/ADT/StringExtras.h>

#include "frontend/import/importer.hpp"
#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

constexpr std::size_t kLongestHint = 24;

clang::PrintingPolicy policyFor(const clang::ASTContext& context) {
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.SuppressTagKeyword = true;
  policy.FullyQualifiedName = true;
  policy.AnonymousTagLocations = false;
  return policy;
}

std::string operatorName(const clang::FunctionDecl* function) {
  static const std::map<std::string_view, const char*> kNames = {
      {"+", "add"},        {"-", "subtract"},   {"*", "multiply"},   {"/", "divide"},
      {"%", "remainder"},  {"=", "assign"},     {"==", "equal"},     {"!=", "notEqual"},
      {"<", "less"},       {">", "greater"},    {"<=", "lessEqual"}, {">=", "greaterEqual"},
      {"<=>", "compare"},  {"()", "call"},      {"[]", "at"},        {"->", "arrow"},
      {"++", "increment"}, {"--", "decrement"}, {"<<", "shiftLeft"}, {">>", "shiftRight"},
      {"&", "bitAnd"},     {"|", "bitOr"},      {"^", "bitXor"},     {"~", "bitNot"},
      {"!", "isFalse"},    {"&&", "both"},      {"||", "either"}};
  const std::string_view symbol = clang::getOperatorSpelling(function->getOverloadedOperator());
  const std::size_t operands = function->getNumParams() + (function->isCXXInstanceMember() ? 1 : 0);
  if (operands == 1 && (symbol == "-" || symbol == "*")) return symbol == "-" ? "negate" : "dereference";
  if (const auto found = kNames.find(symbol); found != kNames.end()) return found->second;
  const auto compound = kNames.find(symbol.substr(0, symbol.size() - 1));
  return compound != kNames.end() ? std::string(compound->second) + "Assign" : "apply";
}

}  // namespace

std::string Importer::qualifiedName(const clang::NamedDecl* decl) const {
  std::string name;
  llvm::raw_string_ostream out(name);
  decl->getNameForDiagnostic(out, policyFor(context()), true);
  return name;
}

std::string Importer::displayName(const clang::NamedDecl* decl) const {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(decl);
  const auto* record = method != nullptr ? method->getParent() : llvm::dyn_cast<clang::CXXRecordDecl>(decl);
  if (record != nullptr && record->isLambda()) return "lambda";
  if (unit->isLibrary(decl) && llvm::isa<clang::FunctionDecl>(decl)) {
    // The template arguments of library functions run to pages.
    std::string name = decl->getNameAsString();
    for (const clang::DeclContext* scope = decl->getDeclContext(); scope != nullptr;
         scope = scope->getParent()) {
      const auto* named = llvm::dyn_cast<clang::NamedDecl>(scope);
      if (named != nullptr && !scope->isInlineNamespace() && !simpleName(named).empty()) {
        name.insert(0, named->getName().str() + "::");
      }
    }
    return name.find("operator") != std::string::npos ? name : name.substr(0, name.find('<'));
  }
  return qualifiedName(decl);
}

std::string Importer::spell(clang::QualType type) const {
  return type.getCanonicalType().getAsString(policyFor(context()));
}

std::string Importer::identifier(const clang::NamedDecl* decl, const std::string& fallback) const {
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(decl)) {
    if (function->isOverloadedOperator()) return operatorName(function);
    if (llvm::isa<clang::CXXConversionDecl>(function)) return "convert";
  }
  if (const auto* tag = llvm::dyn_cast<clang::TagDecl>(decl); tag && tag->getTypedefNameForAnonDecl()) {
    decl = tag->getTypedefNameForAnonDecl();
  }
  llvm::StringRef name = simpleName(decl);
  if (unit->isLibrary(decl) || name.starts_with("__")) {
    name.consume_front("_M_") || name.consume_front("_S_");
    name = name.ltrim('_');
  }
  const std::string result = inAscii(name);
  if (result.empty()) return fallback;
  return llvm::isDigit(result[0]) ? "n" + result : result;
}

std::string Importer::argumentHint(const clang::CXXRecordDecl* decl) const {
  const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(decl);
  if (instance == nullptr) return "";
  std::string hint;
  const auto add = [&](const clang::TemplateArgument& argument) {
    std::string word;
    if (argument.getKind() == clang::TemplateArgument::Integral) {
      word = llvm::toString(argument.getAsIntegral().abs(), 10, false);
    } else if (argument.getKind() == clang::TemplateArgument::Type) {
      const clang::QualType type = argument.getAsType().getNonReferenceType().getUnqualifiedType();
      const clang::TagDecl* tag = type->getAsTagDecl();
      const std::vector<std::string> words = identifiersIn(spell(type));
      if (tag != nullptr || type->isBuiltinType()) word = tag != nullptr ? identifier(tag, "") : words.at(0);
    }
    if (!word.empty() && hint.size() + word.size() < kLongestHint) hint += (hint.empty() ? "" : "_") + word;
  };
  for (const clang::TemplateArgument& argument : instance->getTemplateArgs().asArray()) {
    if (argument.getKind() == clang::TemplateArgument::Pack) {
      llvm::for_each(argument.pack_elements(), add);
    } else if (!argument.getIsDefaulted()) {
      add(argument);
    }
  }
  return hint;
}

}  // namespace inlay::frontend
