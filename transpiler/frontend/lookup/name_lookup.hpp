// Finds the declarations that a name in the configuration stands for.
#pragma once

#include "config/config.hpp"
#include "config/config_name.hpp"
#include "frontend/import/importer.hpp"

namespace inlay::frontend {

using Declarations = std::vector<Found<clang::NamedDecl>>;

/// The type that this text spells in this source, or null.
clang::QualType probedType(const Importer& importer, const std::string& text);

class NameLookup {
 public:
  explicit NameLookup(Linker& linker) : linker_(linker) {}

  /// What `text` names in each source, provided that it is one of these kinds. Otherwise reports why not. A
  /// data member of a class template is that of each instance.
  template <class... Kinds>
  Declarations require(const config::Text& text, const std::string& wanted) {
    const Declarations found = requireAll<Kinds...>(text, wanted);
    return isAmbiguous(text, found) ? Declarations() : found;
  }

  /// The same, where it may name several overloads.
  template <class... Kinds>
  Declarations requireAll(const config::Text& text, const std::string& wanted) {
    return require(text, wanted, [](const clang::NamedDecl* decl) { return llvm::isa<Kinds...>(decl); });
  }

  /// What `function::name` stands for. No error if it is nothing.
  Declarations findStaticLocals(const config::Text& text);

  /// Asks for the sources in which the text names something else.
  void wantNamesakes(const config::Text& text);
  /// Asks for those that declare one of its words, since it has not been found.
  void wantWords(const config::Text& text);

 private:
  using Test = bool (*)(const clang::NamedDecl*);

  Declarations require(const config::Text& text, const std::string& wanted, Test isWanted);
  Declarations find(const ConfigName& name);
  Declarations findInInstances(const ConfigName& name, bool& isTemplateScope);
  bool isAmbiguous(const config::Text& text, const Declarations& found);
  [[nodiscard]] std::vector<std::string> knownNames(Test isWanted) const;

  Linker& linker_;
};

}  // namespace inlay::frontend
