// Mistakes in supplied text that a compiler would blame on the code after it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace inlay::runtime::supplied {

struct Mistake {
  std::size_t offset;  // in bytes
  std::string message;
};

/// The first bracket, comment, literal or line splice that does not end within `text`.
std::optional<Mistake> findLooseEnd(std::string_view text);

}  // namespace inlay::runtime::supplied
