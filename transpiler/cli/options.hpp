#pragma once

#include <string>
#include <variant>
#include <vector>

#include "inline/inline_calls.hpp"
#include "ir/verify.hpp"

namespace inlay {

enum class Action : std::uint8_t { Write, Check, List, Init };

struct Options {
  Action action = Action::Write;
  std::vector<std::string> sources;
  std::vector<std::string> flags;
  std::vector<std::string> libraries;
  std::vector<std::string> libraryDatabases;
  std::string index;
  unsigned jobs = 1;
  std::string compiler = "c++";
  std::string database;
  std::string config;
  std::vector<std::string> bindings;
  std::vector<std::string> entries;
  InlineMode inlineMode = InlineMode::Bound;
  bool mapsLines = false;
  bool specializes = false;
  bool explains = false;
  std::string output;
  std::vector<std::string> glue;
  std::string headerList;
  std::string depfile;
  std::optional<Stage> dumpAfter;
  bool coloursOutput = false;
  bool coloursErrors = false;
};

/// The options, or the status to exit with once help or a complaint has been printed.
std::variant<Options, int> parseOptions(std::vector<std::string> words);

}  // namespace inlay
