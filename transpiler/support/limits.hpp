// The limits that docs/supported-cpp.md states. Past them, time or memory would grow out of all proportion.
#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <string>

#include "support/diagnostics.hpp"

namespace inlay {

namespace limits {

constexpr std::size_t kNesting = 1000;     // of statements and expressions in one function
constexpr std::size_t kRun = 25000;        // terms of a + b + c
constexpr std::size_t kCallingRun = 2000;  // those of them that call a function or an overloaded operator
constexpr std::size_t kFunctionNodes = 1000000;  // in one function as it is imported
constexpr std::size_t kCallDepth = 2000;         // calls, and the statements round each
constexpr std::size_t kScopes = 10000;           // that Clang's parser has open
constexpr std::size_t kInstances = 30000;        // of one template
constexpr std::size_t kCopies = 30000;           // that binding makes of functions, besides the first of each
constexpr std::size_t kPhasedNodes = 50000;      // that inlining adds to an entry point with phases
constexpr std::size_t kTypeDepth = 256;
constexpr std::size_t kTypeParts = 50000;  // of an object, or of a type's name
constexpr std::size_t kNodes = 10000000;   // in all of the tree, discarded ones too

}  // namespace limits

/// Ends a run whose input is past a limit, since even looking for other errors may take too long.
struct LimitError : std::exception {
  /// "SUBJECT more than LIMIT UNIT"
  LimitError(Location location, const std::string& subject, std::size_t limit, const std::string& unit,
             const std::string& advice)
      : diagnostic{location, subject + " more than " + std::to_string(limit) + " " + unit, {{{}, advice}}} {
    if (location.file != nullptr) file = std::make_shared<SourceFile>(*location.file);
    diagnostic.location.file = file.get();
  }
  [[nodiscard]] const char* what() const noexcept override { return diagnostic.text.c_str(); }

  Diagnostic diagnostic;
  std::shared_ptr<const SourceFile> file;  // a copy, which outlives the Program
};

}  // namespace inlay
