// The macros that tell compilers apart. The user's files get the host compiler's, so that they take the same
// branches for the device. System headers keep Clang's, without which they would not parse.
#pragma once

#include <array>
#include <string_view>

#include "ir/input.hpp"

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang

namespace inlay::frontend {

constexpr auto kCompilerMacros = std::to_array<std::string_view>({"__GNUC__",
                                                                  "__GNUC_MINOR__",
                                                                  "__GNUC_PATCHLEVEL__",
                                                                  "__GNUG__",
                                                                  "__VERSION__",
                                                                  "__clang__",
                                                                  "__clang_major__",
                                                                  "__clang_minor__",
                                                                  "__clang_patchlevel__",
                                                                  "__clang_version__",
                                                                  "__llvm__",
                                                                  "__INTEL_LLVM_COMPILER",
                                                                  "__NVCOMPILER",
                                                                  "__GXX_ABI_VERSION",
                                                                  "__cplusplus",
                                                                  "__OPTIMIZE__",
                                                                  "__OPTIMIZE_SIZE__",
                                                                  "__NO_INLINE__",
                                                                  "__FAST_MATH__",
                                                                  "__FINITE_MATH_ONLY__",
                                                                  "__NO_MATH_ERRNO__",
                                                                  "__FP_FAST_FMA",
                                                                  "__FP_FAST_FMAF",
                                                                  "__GCC_IEC_559",
                                                                  "__SANITIZE_ADDRESS__",
                                                                  "__SANITIZE_THREAD__",
                                                                  "_OPENMP"});

/// The flags define the host's value of each under its name after this prefix, and the prefix itself.
constexpr std::string_view kHostPrefix = "__inlay_host";

/// With `asHost` false, the user's files get Clang's too. `found` must last as long as the preprocessor runs.
void followHostMacros(clang::Preprocessor& preprocessor, bool asHost, HostMacros& found);

using SourceLine = std::pair<std::string, unsigned>;

/// What the parser took from each line of the user's files, after macros.
class LineTokens {
 public:
  void add(const clang::Preprocessor& preprocessor, const clang::Token& token);
  [[nodiscard]] std::set<SourceLine> differencesFrom(const LineTokens& other) const;

 private:
  std::map<SourceLine, std::size_t> hashes_;
};

}  // namespace inlay::frontend
