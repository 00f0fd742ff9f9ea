#pragma once

#include <string>
#include <variant>
#include <vector>

#include "passes/inline_calls.hpp"

namespace inlay {

struct Options {
  std::vector<std::string> sources;
  std::vector<std::string> flags;
  std::vector<std::string> libraries;
  std::string database;
  std::string config;
  std::vector<std::string> bindings;
  InlineMode inlineMode = InlineMode::Bound;
  std::string output;
  std::vector<std::string> glue;
  std::string headerList;
  std::string depfile;
  std::string dumpAfter;
};

/// The options, or the status to exit with once help or a complaint has been printed.
std::variant<Options, int> parseOptions(std::vector<std::string> words);

}  // namespace inlay
