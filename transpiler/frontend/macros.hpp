// The macros that tell compilers apart. The user's files and libraries get the host compiler's, so that they
// take the same branches for the device. The toolchain's own headers keep Clang's, without which they would
// not parse.
#pragma once

#include "frontend/host_compiler.hpp"
#include "ir/input.hpp"

namespace clang {
class Preprocessor;
class SourceLocation;
class SourceManager;
class Token;
}  // namespace clang

namespace inlay::frontend {

/// It is one of the compiler's own, or of the C or C++ library, and may use built-ins that only one compiler
/// has.
bool isToolchainHeader(const clang::SourceManager& sources, clang::SourceLocation location);

/// The flags that `followHostMacros` needs. Nothing if the compiler does not run.
std::optional<std::vector<std::string>> defineHostMacros(const HostCompiler& host);

/// Whose macros the files get. A library is in system headers.
enum class Reading : std::uint8_t { AsHost, LibrariesAsHost, AsClang };

/// `found` must last as long as the preprocessor runs.
void followHostMacros(clang::Preprocessor& preprocessor, const HostCompiler& host, Reading reading,
                      HostMacros& found);

bool isHostClang(const clang::Preprocessor& preprocessor);

using SourceLine = std::pair<std::string, unsigned>;

/// What the parser took from each line outside the toolchain's headers, after macros.
class LineTokens {
 public:
  void add(const clang::Preprocessor& preprocessor, const clang::Token& token);
  [[nodiscard]] std::set<SourceLine> differencesFrom(const LineTokens& other) const;

 private:
  std::map<SourceLine, std::size_t> hashes_;
  // Of the last token.
  std::pair<unsigned, unsigned> line_;
  std::size_t* hash_ = nullptr;
  bool isIgnored_ = true;
};

}  // namespace inlay::frontend
