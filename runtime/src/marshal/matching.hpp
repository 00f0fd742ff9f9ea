// Comparing live classes and functions with those that a kernel was made for.
#pragma once

#include "inlay/glue.hpp"
#include "scratch.hpp"

namespace inlay::runtime {

/// Reads the host value of a Choice.
glue::FunctionAddress functionAt(const void* value);

/// Remembers its answers, since comparing names is slow and a graph has few classes.
class Matcher {
 public:
  /// For an Embedded or Pointer.
  bool isBound(const glue::Layout& layout, const std::type_info* type);
  /// Null if the Set has no such class.
  const glue::Case* caseOf(const glue::Layout& set, const std::type_info* type);
  /// Null if the Choice has no such function.
  const glue::Case* caseOf(const glue::Layout& choice, glue::FunctionAddress function);

 private:
  struct Answer {
    const glue::Layout* layout = nullptr;
    const void* live = nullptr;
    const void* match = nullptr;
  };

  template <class Find>
  const void* recall(const glue::Layout& layout, const void* live, const Find& find);

  Scratch<Answer> answers_;
};

}  // namespace inlay::runtime
