#include "frontend/limits.hpp"

#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// The `a + b` of `a + b + c`, which a reader does not take for nested.
const clang::Stmt* startOfRun(const clang::Stmt* code) {
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(code)) return binary->getLHS();
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(code);
  return call != nullptr && call->isInfixBinaryOp() ? call->getArg(0) : nullptr;
}

bool addsLevel(const clang::Stmt* code) {
  return !isa<clang::ImplicitCastExpr, clang::MaterializeTemporaryExpr, clang::CXXBindTemporaryExpr,
              clang::FullExpr, clang::ParenExpr, clang::CompoundStmt, clang::SwitchCase>(code) &&
         !code->children().empty();
}

/// Whether `code` has a call outside `start`.
bool hasCall(const clang::Stmt* code, const clang::Stmt* start) {
  return code != nullptr && code != start &&
         (isa<clang::CallExpr>(code) ||
          llvm::any_of(code->children(), [&](const clang::Stmt* child) { return hasCall(child, start); }));
}

struct Depth {
  std::size_t nesting = 0;
  std::size_t run = 0;
  std::size_t calling = 0;  // terms of the run
};

void checkCode(Unit& unit, const clang::Stmt* code, Depth depth) {
  if (code == nullptr) return;
  const auto place = [&] {
    const auto* expr = dyn_cast<clang::Expr>(code);
    return unit.locate(expr != nullptr ? expr->getExprLoc() : code->getBeginLoc());
  };
  if (depth.nesting > limits::kNesting)
    throw LimitError(
        place(), "statements and expressions nest", limits::kNesting, "levels deep here",
        "move a part into a variable or a function; for a chain of 'else if', use a switch or a table");
  const char* advice = "split it into several statements";
  if (depth.run >= limits::kRun)
    throw LimitError(place(), "this expression has", limits::kRun, "terms in a row", advice);
  if (depth.calling > limits::kCallingRun)
    throw LimitError(place(), "this expression has", limits::kCallingRun, "terms with calls in a row",
                     advice);
  const clang::Stmt* start = startOfRun(code);
  for (const clang::Stmt* child : code->children()) {
    Depth inner = depth;
    if (child == start) {
      ++inner.run;
      if (hasCall(code, start)) ++inner.calling;
    } else if (addsLevel(code)) {
      ++inner.nesting;
    }
    checkCode(unit, child, inner);
  }
}

/// Counts the parts of a name as it would be printed, and stops at the limit.
class NameCounter {
 public:
  [[nodiscard]] bool isOver() const { return parts_ > limits::kTypeParts; }

  void add(const clang::Decl* decl) {
    for (; decl != nullptr; decl = llvm::cast_or_null<clang::Decl>(decl->getDeclContext())) {
      if (const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(decl))
        add(instance->getTemplateArgs().asArray());
      if (const auto* instance = dyn_cast<clang::VarTemplateSpecializationDecl>(decl))
        add(instance->getTemplateArgs().asArray());
      const auto* function = dyn_cast<clang::FunctionDecl>(decl);
      if (function != nullptr && function->getTemplateSpecializationArgs() != nullptr)
        add(function->getTemplateSpecializationArgs()->asArray());
    }
  }

 private:
  void add(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    for (const clang::TemplateArgument& argument : arguments) {
      if (argument.getKind() == clang::TemplateArgument::Pack) add(argument.pack_elements());
      if (argument.getKind() == clang::TemplateArgument::Type) add(argument.getAsType());
    }
  }

  void add(clang::QualType type) {
    ++parts_;
    if (isOver()) return;
    if (const auto* function = type->getAs<clang::FunctionProtoType>()) {
      add(function->getReturnType());
      for (const clang::QualType parameter : function->param_types()) add(parameter);
    } else if (const clang::ArrayType* array = type->getAsArrayTypeUnsafe()) {
      add(array->getElementType());
    } else if (!type->getPointeeType().isNull()) {
      add(type->getPointeeType());
    } else {
      add(type->getAsTagDecl());
    }
  }

  std::size_t parts_ = 0;
};

[[noreturn]] void stopParsing(const clang::Sema& sema, clang::SourceLocation location,
                              const std::string& why) {
  clang::DiagnosticsEngine& diagnostics = sema.getDiagnostics();
  const auto printer =
      makePrinter<clang::TextDiagnosticPrinter>(llvm::errs(), diagnostics.getDiagnosticOptions());
  printer->BeginSourceFile(sema.getLangOpts(), nullptr);
  diagnostics.setClient(printer.get(), false);
  diagnostics.setSuppressAllDiagnostics(false);
  diagnostics.Report(location, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << why;
  std::_Exit(1);
}

class InstanceCounter final : public clang::TemplateInstantiationCallback {
 public:
  void initialize(const clang::Sema& /*sema*/) override {}
  void finalize(const clang::Sema& /*sema*/) override {}
  void atTemplateEnd(const clang::Sema& /*sema*/,
                     const clang::Sema::CodeSynthesisContext& /*step*/) override {}

  void atTemplateBegin(const clang::Sema& sema, const clang::Sema::CodeSynthesisContext& step) override {
    if (step.Kind != clang::Sema::CodeSynthesisContext::TemplateInstantiation) return;
    // Instances have their template's place. A library's traits have many, but only as the user's code asks.
    const auto* instance = llvm::dyn_cast_or_null<clang::NamedDecl>(step.Entity);
    if (instance == nullptr || sema.getSourceManager().isInSystemHeader(instance->getLocation())) return;
    if (!seen_.insert(instance).second || ++counts_[instance->getLocation()] <= limits::kInstances) return;
    stopParsing(sema, instance->getLocation(),
                "the template " + quote(instance->getNameAsString()) + " has more than " +
                    std::to_string(limits::kInstances) + " instances");
  }

 private:
  llvm::DenseSet<const clang::Decl*> seen_;
  llvm::DenseMap<clang::SourceLocation, std::size_t> counts_;
};

}  // namespace

void checkNesting(Unit& unit, const clang::FunctionDecl& definition) {
  checkCode(unit, definition.getBody(), {});
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&definition)) {
    for (const clang::CXXCtorInitializer* init : constructor->inits()) checkCode(unit, init->getInit(), {});
  }
}

void checkNameLength(Unit& unit, const clang::Decl* decl) {
  NameCounter counter;
  counter.add(decl);
  if (counter.isOver())
    throw LimitError(unit.locate(decl->getLocation()), "the full name of an instance of this template has",
                     limits::kTypeParts, "parts",
                     "derive a struct from a long type in place of an alias for it");
}

void limitParsing(clang::Parser& parser, std::function<void(const clang::Token&)> watch) {
  parser.getActions().TemplateInstCallbacks.push_back(std::make_unique<InstanceCounter>());
  // Each name is looked up through all open scopes.
  parser.getPreprocessor().setTokenWatcher([&parser, watch = std::move(watch)](const clang::Token& token) {
    watch(token);
    if (parser.getCurScope() == nullptr || parser.getCurScope()->getDepth() <= limits::kScopes) return;
    stopParsing(parser.getActions(), token.getLocation(),
                "more than " + std::to_string(limits::kScopes) + " scopes are open here");
  });
}

}  // namespace inlay::frontend
