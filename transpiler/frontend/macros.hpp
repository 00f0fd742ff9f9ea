// The macros that tell compilers apart. The user's files get the host compiler's, so that they take the same
// branches for the device. System headers keep Clang's, without which they would not parse.
#pragma once

#include "frontend/host_compiler.hpp"
#include "ir/input.hpp"

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang

namespace inlay::frontend {

/// The flags that `followHostMacros` needs. Nothing if the compiler does not run.
std::optional<std::vector<std::string>> defineHostMacros(const HostCompiler& host);

/// With `asHost` false, the user's files get Clang's too. `found` must last as long as the preprocessor runs.
void followHostMacros(clang::Preprocessor& preprocessor, const HostCompiler& host, bool asHost,
                      HostMacros& found);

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
