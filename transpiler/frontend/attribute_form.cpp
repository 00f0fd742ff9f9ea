#include "frontend/attribute_form.hpp"

#include <clang/Lex/Preprocessor.h>

namespace inlay::frontend {
namespace {

class Fitter final : public clang::PPCallbacks {
 public:
  Fitter(clang::Preprocessor& preprocessor, const clang::Token& last)
      : preprocessor_(preprocessor), last_(last) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    if (name.getIdentifierInfo()->getName() != "INLAY_ANNOTATE") return;
    using namespace clang::tok;
    const bool startsDeclaration = last_.isOneOf(unknown, semi, l_brace, r_brace, colon, greater,
                                                 greatergreater, r_square, string_literal);
    clang::IdentifierInfo* form = preprocessor_.getIdentifierInfo(
        startsDeclaration ? "INLAY_STANDARD_ATTRIBUTE" : "INLAY_GNU_ATTRIBUTE");
    preprocessor_.appendDefMacroDirective(preprocessor_.getIdentifierInfo("INLAY_ATTRIBUTE"),
                                          preprocessor_.getMacroInfo(form), name.getLocation());
  }

 private:
  clang::Preprocessor& preprocessor_;
  const clang::Token& last_;
};

}  // namespace

void fitAttributes(clang::Preprocessor& preprocessor, const clang::Token& last) {
  preprocessor.addPPCallbacks(std::make_unique<Fitter>(preprocessor, last));
}

}  // namespace inlay::frontend
