#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace inlay {

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// Of an integer of at most 64 bits, with or without a sign.
std::string decimal(__int128_t value);

/// `text` in single quotes, for a message.
std::string quote(std::string_view text);

/// A C++ string literal that holds exactly these bytes.
std::string stringLiteral(std::string_view bytes);

/// `text` made safe to stand in a // comment.
std::string commentText(std::string_view text);

bool canBeIncluded(std::string_view path);
/// `path` in quotes, for an #include. It may take several lines.
std::string headerName(std::string_view path);

/// NVRTC takes only ASCII in names, so a Greek letter is spelled out and any other is numbered.
std::string inAscii(std::string_view text);

/// A class's name as that of a variable.
std::string lowerFirst(std::string name);

bool isIdentifierCharacter(char c);
bool isIdentifier(std::string_view text);
/// Those with other letters than ASCII's too.
std::vector<std::string> identifiersIn(std::string_view text);

/// "; did you mean 'x'?" for the candidate nearest to `name`, or nothing if none is near.
std::string suggestNearest(std::string_view name, const std::vector<std::string>& candidates);

/// As a key or a value of YAML, in quotes if need be.
std::string yamlText(const std::string& text);

}  // namespace inlay
