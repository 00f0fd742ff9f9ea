#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace inlay {

/// A name from the configuration, such as `ns::Box<int>::get(int) const`, taken apart.
struct ConfigName {
  std::string scope;      // ns::Box<int>
  std::string last;       // get
  std::string arguments;  // the template arguments of `last`, with their brackets
  std::string signature;  // (int) const

  [[nodiscard]] std::string withoutSignature() const {
    return (scope.empty() ? "" : scope + "::") + last + arguments;
  }
};

/// Whether the parser can be handed this name or expression without derailing.
bool isSafe(std::string_view text);

/// Fails for text that is no C++ name, which could derail the parser if it were handed over.
std::optional<ConfigName> splitName(std::string_view whole);

/// Where the first '.' of a path such as `compute.algorithm.fun_` is, or npos.
std::size_t findPathDot(std::string_view text);

/// The path with its parameter and members as the tree names them.
std::string pathInTree(std::string_view path);

}  // namespace inlay
