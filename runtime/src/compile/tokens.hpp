// Enough of C++'s lexical rules to tell code from comments and literals.
#pragma once

#include <string_view>
#include <vector>

namespace inlay::runtime {

/// The end of the comment, literal, name, number or other single character that starts at `at`, or npos if it
/// is never closed.
std::size_t endOfToken(std::string_view text, std::size_t at);

/// All of them but comments and white space.
std::vector<std::string_view> tokensOf(std::string_view text);

}  // namespace inlay::runtime
