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
  bool isList = false;
};

struct Pair {
  Text key;
  Text value;
};

struct Variant {
  Text name;
  std::vector<Binding> bindings = {};
  std::vector<Pair> constants = {};
};

struct Intrinsic {
  Text name;
  std::optional<Text> function;
  std::optional<Text> type;
  std::optional<Text> constant;
  std::optional<Text> include;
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
  std::vector<Text> independent = {};
  std::vector<Text> ignored = {};
  std::vector<Pair> constants = {};
  unsigned recursionLimit = 64;
  unsigned heapPerThread = 16384;
};

/// Reads what it can of `file`, which must outlive the result, and reports the rest.
Config parse(const SourceFile& file, Diagnostics& diagnostics);

/// Reads the KEY=TYPE of a --bind option.
std::optional<Binding> parseBinding(const SourceFile& option);

}  // namespace inlay::config
