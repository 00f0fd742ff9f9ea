#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frontend/clang_ast.hpp"
#include "frontend/compile_command.hpp"
#include "frontend/directives.hpp"
#include "frontend/host/private_entries.hpp"
#include "frontend/macros.hpp"

namespace inlay::frontend {

/// Declarations added after a source, so that Clang looks up the configuration's names in its scope.
struct Probe {
  enum class Kind : std::uint8_t { Type, Namespace, Address, Value, Entry };  // the last adds none
  Kind kind;
  std::string text;
  auto operator<=>(const Probe&) const = default;
};

/// One parsed source, whose Sema stays alive to instantiate what the bindings turn out to need.
class Unit {
 public:
  /// Several threads may each parse one.
  static std::unique_ptr<Unit> parse(const CompileCommand& command, std::size_t index,
                                     const std::set<Probe>& probes);
  ~Unit();

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] bool hasGlue() const { return hasGlue_; }
  [[nodiscard]] bool isListed() const { return isListed_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// As it was read.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] clang::ASTContext& context() const;
  /// Without one it has only errors. With errors, the tree lacks parts.
  [[nodiscard]] bool hasTree() const;
  [[nodiscard]] bool hasErrors() const;
  /// What Clang has said since the last call.
  std::string takeMessages() { return std::exchange(messages_, ""); }
  /// The first line of that.
  [[nodiscard]] std::string firstError() const;
  [[nodiscard]] std::vector<std::string> includeDirectories() const;
  /// Their paths and texts.
  [[nodiscard]] std::vector<std::pair<std::string, llvm::StringRef>> filesRead() const;
  [[nodiscard]] bool hasStrictAliasing() const;
  [[nodiscard]] const HostMacros& macros() const;
  /// None unless the host's flags turn OpenMP on.
  [[nodiscard]] const Directives& directives() const;
  [[nodiscard]] const PrivateEntries& privateEntries() const;
  struct Divergence {
    Location line;
    std::string cause;  // Clang's error in the host's reading
  };
  /// If Clang cannot read the branches that the host's compiler takes, it takes its own. This is the first
  /// line of the declaration on which the two then see different tokens.
  std::optional<Divergence> divergenceIn(const clang::Decl* decl);

  Location locate(clang::SourceLocation location);
  [[nodiscard]] bool isLibrary(const clang::Decl* decl) const;
  /// The same for one entity in every source, and different for all others.
  std::string linkName(const clang::NamedDecl* decl);

  std::string typeIdName(clang::QualType type);

  /// The declaration that a probe became, if it was valid.
  [[nodiscard]] const clang::NamedDecl* probed(const Probe& probe) const;
  std::vector<const clang::NamedDecl*> lookUp(const clang::DeclContext* scope, const std::string& name);

  bool complete(clang::QualType type);
  /// The definition, instantiated or synthesised if need be, or null if this source has none.
  const clang::FunctionDecl* definition(const clang::FunctionDecl* function);
  const clang::VarDecl* definition(const clang::VarDecl* variable);

  /// A branch of `?:` as the host's compiler has it. GCC moves in `test ? std::move(a) : constant`, and Clang
  /// copies.
  const clang::Expr* hostsBranch(const clang::Expr* branch);

  /// A function of builtins.hpp, or null. A template takes as many `arguments` as it needs.
  const clang::FunctionDecl* builtin(const std::string& name, llvm::ArrayRef<clang::QualType> arguments);

 private:
  struct Compiler;

  explicit Unit(std::size_t index);
  void read(const CompileCommand& command, const std::set<Probe>& probes, Reading reading);
  [[nodiscard]] std::string absolute(llvm::StringRef path) const;

  std::size_t index_;
  std::string directory_;
  std::string path_;
  std::string text_;
  bool hasGlue_ = true;
  bool isListed_ = true;
  std::string messages_;
  llvm::raw_string_ostream log_{messages_};
  std::unique_ptr<Compiler> compiler_;
  std::map<Probe, const clang::NamedDecl*> probed_;
  std::map<clang::FileID, SourceFile> files_;
  std::map<SourceLine, std::string> divergences_;
};

}  // namespace inlay::frontend
