// Finds code that can only end in a throw, an abort or a function that does not return.
#pragma once

#include <optional>
#include <unordered_map>

#include "frontend/clang_ast.hpp"

namespace inlay::frontend {

class Importer;

struct Ending {
  std::string why;
  clang::SourceLocation location;
  bool hasMessage = false;  // in `why` already
};

class Endings {
 public:
  explicit Endings(Importer& importer) : importer_(importer) {}

  /// Of a statement or an expression.
  std::optional<Ending> of(const clang::Stmt* code);
  /// Of this node alone, without its operands.
  std::optional<Ending> ofNode(const clang::Stmt* code);
  /// Control always goes on to the next statement, as far as the text shows, and gets in only from the last.
  bool isStraight(const clang::Stmt* code);
  /// The ending's reason, and the literal parts of what these statements format on the way to it.
  std::string describe(const Ending& ending, llvm::ArrayRef<const clang::Stmt*> code) const;

 private:
  std::optional<Ending> ofCall(const clang::FunctionDecl* callee, clang::SourceLocation location);
  std::optional<Ending> ofSequence(const clang::CompoundStmt& sequence);
  void findLiterals(const clang::Stmt* code, std::vector<std::string>& found) const;

  Importer& importer_;
  std::unordered_map<const clang::FunctionDecl*, std::optional<Ending>> functions_;
};

}  // namespace inlay::frontend
