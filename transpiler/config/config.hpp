// inlay.yaml as it is written. The frontend looks the names up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics.hpp"

namespace inlay::config {

struct Text {
  std::string text;
  Location location;
};

struct Binding {
  Text key;
  std::vector<Text> classes;  // none: null
};

struct Variant {
  Text name;
  std::vector<Binding> bindings;
};

struct Intrinsic {
  Text name;
  std::optional<Text> function;
  std::optional<Text> type;
  std::optional<Text> constant;
  std::optional<Text> include;
};

struct Pair {
  Text key;
  Text value;
};

struct Config {
  bool isUnreadable = false;
  std::vector<Binding> bindings = {};
  std::vector<Variant> variants = {};
  std::vector<Binding> overrides = {};  // from --bind
  std::vector<Text> entryPoints = {};
  std::vector<Intrinsic> intrinsics = {};
  std::vector<Pair> replacements = {};
  std::vector<Pair> extents = {};
  std::vector<Text> perThread = {};
};

/// Reads what it can of `file`, which must outlive the result, and reports the rest.
Config parse(const SourceFile& file, Diagnostics& diagnostics);

/// Reads the KEY=TYPE of a --bind option.
std::optional<Binding> parseBinding(const SourceFile& option);

}  // namespace inlay::config
