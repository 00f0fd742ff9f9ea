#include "cli/format.hpp"

#include <clang/Format/Format.h>

namespace inlay {

std::string formatCuda(const std::string& code, bool wraps) {
  clang::format::FormatStyle style = clang::format::getGoogleStyle(clang::format::FormatStyle::LK_Cpp);
  style.Standard = clang::format::FormatStyle::LS_Cpp17;
  style.ColumnLimit = wraps ? 100 : 2 * code.size();
  style.DerivePointerAlignment = false;
  style.ReflowComments = {};  // never
  style.CommentPragmas = ".*";
  style.AllowShortFunctionsOnASingleLine = clang::format::FormatStyle::SFS_Empty;
  style.ForEachMacros = {"INLAY_FOR",         "INLAY_FOR_2D",         "INLAY_FOR_CELLS",
                         "INLAY_FOR_IN_STEP", "INLAY_FOR_2D_IN_STEP", "INLAY_FOR_CELLS_IN_STEP",
                         "INLAY_FOR_ABREAST", "INLAY_FOR_RUNS",       "INLAY_FOR_LANES"};
  style.SpaceBeforeParens = clang::format::FormatStyle::SBPO_ControlStatementsExceptControlMacros;
  style.SpaceBeforeParensOptions.AfterForeachMacros = false;
  const auto edits = clang::format::reformat(style, code, {clang::tooling::Range(0, code.size())});
  return llvm::cantFail(clang::tooling::applyAllReplacements(code, edits));
}

}  // namespace inlay
