#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "analysis/inventory.hpp"

namespace inlay {

/// What a call must say besides the name, to match one function exactly.
struct Overloads {
  std::map<const Function*, unsigned> tags;  // of the constructors whose parameters another has too
  std::set<const Function*> shadowed;  // const member operators that a non-const object would not choose

  /// The type of a last, empty parameter, if the function has a tag.
  [[nodiscard]] std::optional<std::string> tagType(const Function& function) const;
};

/// Gives everything a name that means one thing where it is used, keeping the source's name unless it
/// clashes. Decides which operators stay operators. `foreign` holds the identifiers of the included headers.
Overloads assignNames(const Reached& reached, const std::set<std::string>& foreign);

/// Whether CUDA or C++ has a global of this name.
bool isReservedGlobally(const std::string& name);

/// These come first, since a specialised kernel must call them the same.
void nameSuppliedFunctions(const Kernels& kernels, std::set<std::string> taken);

}  // namespace inlay
