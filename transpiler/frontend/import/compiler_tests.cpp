#include "frontend/import/compiler_tests.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "support/text.hpp"

namespace inlay::frontend {

std::vector<Diagnostic> findCompilerTests(const SourceFile& file) {
  // Both compilers define __GNUC__, but to different numbers.
  static const llvm::Regex kTest(
      "^[ \t]*#[ \t]*(el)?if.*(__clang[a-z_]*__|__OPTIMIZE__|__FAST_MATH__|__GNUC__ *[<>=*])");
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(file.text, '\n')) {
    ++number;
    llvm::SmallVector<llvm::StringRef> match;
    if (!line.contains('#') || !kTest.match(line, &match)) continue;
    const Location location{&file, number, static_cast<unsigned>(match[2].data() - line.data() + 1)};
    return {{location, "inlay parses as Clang without optimisation, so this test of " +
                           quote(match[2].take_while(isIdentifierCharacter)) +
                           " may give the device other code than the host"}};
  }
  return {};
}

}  // namespace inlay::frontend
