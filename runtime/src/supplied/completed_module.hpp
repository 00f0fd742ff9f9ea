// A module with the bodies that a launch supplied.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "device.hpp"
#include "inlay/glue.hpp"

namespace inlay::runtime::supplied {

struct Text {
  const glue::SuppliedFunction* function;
  std::string text;
  bool isExpression;

  auto operator<=>(const Text&) const = default;
};

/// To a device this is a module like any other: it defines the macros and includes the original.
class CompletedModule {
 public:
  /// Throws if a text has a mistake that shows without a compiler.
  CompletedModule(const glue::Module& original, std::vector<Text> texts);
  CompletedModule(const CompletedModule&) = delete;
  CompletedModule& operator=(const CompletedModule&) = delete;

  const glue::Module& module() const { return module_; }

  /// Throws the error anew in terms of the user's text, if that is where it lies.
  void blameText(const CompileError& error) const;

 private:
  struct Body {
    Text source;
    std::string label;  // its file name in a compiler's messages
    std::string path;
    std::string contents;
  };

  std::vector<Body> bodies_;
  std::string originalPath_;
  std::string name_;
  std::string text_;
  std::vector<glue::Header> headers_;
  glue::Module module_;
};

}  // namespace inlay::runtime::supplied
