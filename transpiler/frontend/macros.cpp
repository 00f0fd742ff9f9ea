#include "frontend/macros.hpp"

#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace inlay::frontend {
namespace {

constexpr const char* kCompilerMacros =
    "__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ __GNUG__ __VERSION__ __clang__ __clang_major__ "
    "__clang_minor__ __clang_patchlevel__ __clang_version__ __llvm__ __INTEL_LLVM_COMPILER __NVCOMPILER "
    "__GXX_ABI_VERSION __cplusplus __OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__ __FAST_MATH__ "
    "__FINITE_MATH_ONLY__ __NO_MATH_ERRNO__ __ASSOCIATIVE_MATH__ __RECIPROCAL_MATH__ __NO_SIGNED_ZEROS__ "
    "__NO_TRAPPING_MATH__ __GCC_IEC_559 __BIGGEST_ALIGNMENT__ __SANITIZE_ADDRESS__ __SANITIZE_THREAD__ "
    "_OPENMP";

/// The host's compiler is asked about each argument of these as it turns up.
constexpr const char* kQueries =
    "__has_builtin __has_attribute __has_cpp_attribute __has_feature __has_extension __has_warning";
constexpr const char* kAnswer = "__inlay_answer";

/// The flags define the host's value of each macro under its name after this prefix, and the prefix itself.
constexpr const char* kHostPrefix = "__inlay_host";

bool tellsCompilersApart(llvm::StringRef name) {
  return name.starts_with("__cpp_") || llvm::is_contained(llvm::split(kCompilerMacros, ' '), name) ||
         llvm::is_contained(llvm::split(kQueries, ' '), name);
}

class MacroFollower final : public clang::PPCallbacks {
 public:
  MacroFollower(clang::Preprocessor& preprocessor, HostCompiler host, Reading reading, HostMacros& found)
      : preprocessor_(preprocessor), host_(std::move(host)), reading_(reading), found_(found) {}

  void FileChanged(clang::SourceLocation location, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
    if (definitionOf(kHostPrefix) == nullptr) return;
    if (macros_.empty()) findMacros();
    isInUsersFile_ = !clang::SrcMgr::isSystem(kind);
    isInToolchain_ = isToolchainHeader(preprocessor_.getSourceManager(), location);
    const bool seesHost =
        !isInToolchain_ && (isInUsersFile_ ? reading_ == Reading::AsHost : reading_ != Reading::AsClang);
    if (std::exchange(seesHost_, seesHost) == seesHost) return;
    for (auto& [name, both] : macros_) {
      // A file may have defined one that its compiler lacks.
      (seesHost ? both.clangs : both.hosts) = preprocessor_.getMacroInfo(name);
      preprocessor_.appendMacroDirective(
          name,
          std::construct_at(preprocessor_.getPreprocessorAllocator().Allocate<clang::UndefMacroDirective>(),
                            location));
      if (clang::MacroInfo* definition = seesHost ? both.hosts : both.clangs)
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
                    const clang::MacroArgs* arguments) override {
    if (consult(name) && arguments != nullptr) answer(name, arguments->getUnexpArgument(0));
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

  void findMacros() {
    std::set<std::string> names;
    for (const llvm::StringRef name : llvm::split(kCompilerMacros, ' ')) names.emplace(name);
    for (const auto& known : preprocessor_.getIdentifierTable()) {
      llvm::StringRef name = known.getKey();
      name.consume_front(kHostPrefix);
      if (tellsCompilersApart(name)) names.emplace(name);
    }
    for (const std::string& name : names)
      macros_[identifier(name)] = {definitionOf(name), definitionOf(kHostPrefix + name)};
  }

  /// Whether it is one of the host's.
  bool consult(const clang::Token& name) {
    const auto macro = isInToolchain_ ? macros_.end() : macros_.find(name.getIdentifierInfo());
    if (macro == macros_.end()) return false;
    found_.dependsOnCompiler = true;
    const clang::MacroInfo* definition = macro->second.hosts;
    if (definition != nullptr &&
        !preprocessor_.getSourceManager().isWrittenInCommandLineFile(definition->getDefinitionLoc()))
      return false;
    if (isInUsersFile_ && definition == nullptr) {
      found_.consulted.try_emplace(macro->first->getName().str());
    } else if (isInUsersFile_ && definition->getNumTokens() == 1 &&
               definition->tokens()[0].is(clang::tok::numeric_constant)) {
      found_.consulted[macro->first->getName().str()] = preprocessor_.getSpelling(definition->tokens()[0]);
    }
    return definition != nullptr && definition == preprocessor_.getMacroInfo(macro->first);
  }

  /// A query expands to `kAnswer`, which is defined just in time. Without an answer it does not parse.
  void answer(const clang::Token& query, const clang::Token* argument) {
    std::string question = preprocessor_.getSpelling(query) + "(";
    for (; argument->isNot(clang::tok::eof); ++argument) question += preprocessor_.getSpelling(*argument);
    clang::Token number{};
    number.setKind(clang::tok::numeric_constant);
    preprocessor_.CreateString(host_.preprocess(question + ")", "-P").value_or("0unanswered"), number);
    clang::MacroInfo* definition = preprocessor_.AllocateMacroInfo(number.getLocation());
    definition->setDefinitionEndLoc(number.getLocation());
    definition->setTokens(number, preprocessor_.getPreprocessorAllocator());
    preprocessor_.appendDefMacroDirective(identifier(kAnswer), definition);
  }

  clang::Preprocessor& preprocessor_;
  HostCompiler host_;
  Reading reading_;
  HostMacros& found_;
  llvm::DenseMap<clang::IdentifierInfo*, Definitions> macros_;
  bool isInUsersFile_ = false;
  bool isInToolchain_ = true;
  bool seesHost_ = false;
};

}  // namespace

bool isToolchainHeader(const clang::SourceManager& sources, clang::SourceLocation location) {
  static const llvm::Regex kOfCompiler(R"(/c\+\+/|/(clang|gcc)/.*/include/)");
  static const llvm::Regex kOfLibc(
      R"(/include/([^/]*-linux-[^/]*/)?((sys|bits|gnu|asm|linux)/.*|[^/]*\.h)$)");
  const clang::SrcMgr::CharacteristicKind kind = sources.getFileCharacteristic(location);
  const llvm::StringRef path = sources.getFilename(location);
  return clang::SrcMgr::isSystem(kind) && (path.empty() || kOfCompiler.match(path) ||
                                           (kind == clang::SrcMgr::C_ExternCSystem && kOfLibc.match(path)));
}

std::optional<std::vector<std::string>> defineHostMacros(const HostCompiler& host) {
  std::string text;
  for (const llvm::StringRef query : llvm::split(kQueries, ' '))
    text +=
        ("#ifdef " + query + "\n#define " + kHostPrefix + query + "(...) " + kAnswer + "\n#endif\n").str();
  const std::optional<std::string>& definitions = host.preprocess(text, "-dM");
  if (!definitions) return std::nullopt;
  std::vector<std::string> flags;
  for (const llvm::StringRef line : llvm::split(*definitions, '\n')) {
    auto [name, value] = line.split(' ').second.split(' ');
    if (name.consume_front(kHostPrefix) || tellsCompilersApart(name))
      flags.push_back(("-D" + (kHostPrefix + name) + "=" + value).str());
    // Clang has none of these, from which <cmath> defines its own.
    if (name.starts_with("__FP_FAST_FMA")) flags.push_back(("-D" + name + "=" + value).str());
  }
  flags.push_back(std::string("-D") + kHostPrefix);
  return flags;
}

void followHostMacros(clang::Preprocessor& preprocessor, const HostCompiler& host, Reading reading,
                      HostMacros& found) {
  preprocessor.addPPCallbacks(std::make_unique<MacroFollower>(preprocessor, host, reading, found));
}

bool isHostClang(const clang::Preprocessor& preprocessor) {
  return preprocessor.getIdentifierInfo(std::string(kHostPrefix) + "__clang__")->hasMacroDefinition();
}

void LineTokens::add(const clang::Preprocessor& preprocessor, const clang::Token& token) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(token.getLocation());
  if (token.isAnnotation() || place.isInvalid()) return;
  const std::pair line(sources.getFileID(place).getHashValue(), sources.getSpellingLineNumber(place));
  if (line.first != line_.first) isIgnored_ = isToolchainHeader(sources, place);
  if (std::exchange(line_, line) != line && !isIgnored_)
    hash_ = &hashes_[{sources.getFilename(place).str(), line.second}];
  if (!isIgnored_) *hash_ = llvm::hash_combine(*hash_, preprocessor.getSpelling(token));
}

std::set<SourceLine> LineTokens::differencesFrom(const LineTokens& other) const {
  std::vector<std::pair<SourceLine, std::size_t>> lines;
  std::ranges::set_symmetric_difference(hashes_, other.hashes_, std::back_inserter(lines));
  const auto places = llvm::make_first_range(lines);
  return {places.begin(), places.end()};
}

}  // namespace inlay::frontend
