// Lets the host identify a lambda and pass its captures, through a rewritten copy of the source.
#pragma once

#include <map>
#include <optional>

#include "frontend/host/survey.hpp"

namespace inlay::frontend {

class Importer;

class Lambdas {
 public:
  explicit Lambdas(Importer& importer) : importer_(importer) {}

  /// What glue::identityOf will give for this closure, or glue::Site for an operation. Empty if the copy
  /// cannot see to that.
  std::string identityOf(const clang::CXXRecordDecl* closure);
  /// What glue::Types gives for these types. Empty if it cannot be known.
  std::string identityOf(llvm::ArrayRef<clang::TemplateArgument> arguments);

  /// Makes the members of an operation's closure those that the copy passes.
  void passCaptures(Record& record, const clang::CXXRecordDecl* closure);
  /// Whether that can be done.
  static bool canPassCaptures(const clang::CXXRecordDecl* closure);

  /// Sees to it that the host lays out the closure as Clang has, if that can be done.
  bool fixLayout(const clang::CXXRecordDecl* closure);

  /// Whether it is written among the captures of an operation, which the copy repeats as they are.
  bool isInCaptures(const clang::CXXRecordDecl* closure);

  /// The source with the changes that `identityOf` has promised, if there are any. Its lines stay in place.
  std::optional<std::string> rewrittenSource();

 private:
  /// The closures that one piece of text makes in the instances of the templates round it.
  std::vector<const clang::CXXRecordDecl*> instancesOf(const clang::CXXRecordDecl* closure);
  /// What the instances capture, by name.
  std::vector<std::string> capturesOf(const clang::CXXRecordDecl* closure);
  /// Where this token is written, if that is in the source itself or in a macro's argument there.
  std::optional<unsigned> offsetOf(clang::SourceLocation location) const;
  bool wrap(const clang::CXXRecordDecl* closure, const std::string& site);
  bool noteVariable(const clang::CXXRecordDecl* closure, const std::string& site);
  void makeIncludesAbsolute(const std::string& path, std::string& text) const;

  Importer& importer_;
  std::map<unsigned, std::string> insertions_;  // by offset
  std::set<unsigned> blanks_;                   // the offsets of characters that become spaces
  std::set<std::string> trailers_;
};

}  // namespace inlay::frontend
