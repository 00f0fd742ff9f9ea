#pragma once

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang

namespace inlay::frontend {

/// Has each of inlay's attributes expand to the form that may follow `last`, which the caller keeps equal to
/// the parser's latest token.
void fitAttributes(clang::Preprocessor& preprocessor, const clang::Token& last);

}  // namespace inlay::frontend
