#include "frontend/macros.hpp"

#include <clang/Lex/Preprocessor.h>

namespace inlay::frontend {
namespace {

class MacroFollower final : public clang::PPCallbacks {
 public:
  MacroFollower(clang::Preprocessor& preprocessor, bool asHost, HostMacros& found)
      : preprocessor_(preprocessor), asHost_(asHost), found_(found) {}

  void FileChanged(clang::SourceLocation location, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
    if (definitionOf(std::string(kHostPrefix)) == nullptr) return;
    if (macros_.empty()) {
      for (const std::string_view name : kCompilerMacros)
        macros_[identifier(name)] = {definitionOf(name), definitionOf(std::string(kHostPrefix) += name)};
    }
    if (std::exchange(isInUsersFile_, !clang::SrcMgr::isSystem(kind)) == isInUsersFile_ || !asHost_) return;
    for (const auto& [name, both] : macros_) {
      preprocessor_.appendMacroDirective(
          name,
          std::construct_at(preprocessor_.getPreprocessorAllocator().Allocate<clang::UndefMacroDirective>(),
                            location));
      if (clang::MacroInfo* definition = isInUsersFile_ ? both.hosts : both.clangs)
        preprocessor_.appendDefMacroDirective(name, definition, location);
    }
  }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*directive*/) override {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    if (!sources.isInSystemHeader(name.getLocation()) && !sources.isWrittenInBuiltinFile(name.getLocation()))
      found_.defined.push_back(name.getIdentifierInfo()->getName().str());
  }

  // NOLINTBEGIN(readability-named-parameter): only the name matters
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    consult(name);
  }
  void Defined(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange) override {
    consult(name);
  }
  void Ifdef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition&) override {
    consult(name);
  }
  void Ifndef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition&) override {
    consult(name);
  }
  // NOLINTEND(readability-named-parameter)

 private:
  struct Definitions {
    clang::MacroInfo* clangs;
    clang::MacroInfo* hosts;
  };

  clang::IdentifierInfo* identifier(std::string_view name) { return preprocessor_.getIdentifierInfo(name); }
  clang::MacroInfo* definitionOf(std::string_view name) {
    return preprocessor_.getMacroInfo(identifier(name));
  }

  void consult(const clang::Token& name) {
    const auto macro = isInUsersFile_ ? macros_.find(name.getIdentifierInfo()) : macros_.end();
    if (macro == macros_.end()) return;
    const clang::MacroInfo* definition = macro->second.hosts;
    if (definition == nullptr) {
      found_.consulted.try_emplace(macro->first->getName().str());
    } else if (definition->getNumTokens() == 1 && definition->tokens()[0].is(clang::tok::numeric_constant)) {
      found_.consulted[macro->first->getName().str()] = preprocessor_.getSpelling(definition->tokens()[0]);
    }
  }

  clang::Preprocessor& preprocessor_;
  bool asHost_;
  HostMacros& found_;
  llvm::DenseMap<clang::IdentifierInfo*, Definitions> macros_;
  bool isInUsersFile_ = false;
};

}  // namespace

void followHostMacros(clang::Preprocessor& preprocessor, bool asHost, HostMacros& found) {
  preprocessor.addPPCallbacks(std::make_unique<MacroFollower>(preprocessor, asHost, found));
}

void LineTokens::add(const clang::Preprocessor& preprocessor, const clang::Token& token) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(token.getLocation());
  if (token.isAnnotation() || place.isInvalid() || sources.isInSystemHeader(place)) return;
  std::size_t& hash = hashes_[{sources.getFilename(place).str(), sources.getSpellingLineNumber(place)}];
  hash = llvm::hash_combine(hash, preprocessor.getSpelling(token));
}

std::set<SourceLine> LineTokens::differencesFrom(const LineTokens& other) const {
  std::vector<std::pair<SourceLine, std::size_t>> lines;
  std::ranges::set_symmetric_difference(hashes_, other.hashes_, std::back_inserter(lines));
  const auto places = llvm::make_first_range(lines);
  return {places.begin(), places.end()};
}

}  // namespace inlay::frontend
