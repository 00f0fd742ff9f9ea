#include "config/config.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include <array>
#include <functional>
#include <map>
#include <set>

#include "support/stack.hpp"
#include "support/text.hpp"

namespace inlay::config {
namespace {

namespace yaml = llvm::yaml;

bool meansNull(const std::string& text) { return text == "null" || text == "~" || text == "nullptr"; }

/// JSON writes null where YAML writes nothing.
bool isEmpty(const yaml::Node* node) {
  const auto* scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node);
  return node == nullptr || llvm::isa<yaml::NullNode>(node) ||
         (scalar != nullptr && meansNull(scalar->getRawValue().trim().str()));
}

/// A set may always hold null, so a list need not say so.
void dropNull(Binding& binding) {
  std::erase_if(binding.classes, [](const Text& name) { return meansNull(name.text); });
}

class Reader {
 public:
  Reader(const SourceFile& file, Diagnostics& diagnostics) : file_(file), diagnostics_(diagnostics) {
    manager_.setDiagHandler(
        [](const llvm::SMDiagnostic& problem, void* context) {
          auto& reader = *static_cast<Reader*>(context);
          reader.diagnostics_.error(
              reader.locate(problem.getLoc()), "invalid YAML: " + problem.getMessage().str(),
              problem.getMessage().contains("alias") ? "to bind every class, write \"*\" in quotes" : "");
          reader.isBroken_ = true;
        },
        this);
  }

  Config read() {
    Config config;
    yaml::Stream stream(file_.text, manager_);
    if (std::size_t offset = 0; !llvm::json::isUTF8(file_.text, &offset)) {
      diagnostics_.error(locate(llvm::SMLoc::getFromPointer(&file_.text[offset])), "this is not UTF-8 text",
                         "save the configuration as UTF-8");
      return {.isUnreadable = true};
    }
    const StackBlame blame([&] { return lastKey_; });
    bool isFirst = true;
    for (yaml::Document& document : stream) {
      yaml::Node* root = document.getRoot();
      if (isEmpty(root)) continue;
      if (!std::exchange(isFirst, false))
        error(locate(root), "a second YAML document starts here; remove the '---' before it");
      readTopLevel(root, config);
    }
    return isBroken_ ? Config{.isUnreadable = true} : config;
  }

 private:
  using ReadValue = std::function<void(yaml::Node*)>;

  void readTopLevel(yaml::Node* root, Config& config) {
    readKeys(root,
             {{"bindings", [&](yaml::Node* node) { readBindings(node, config.bindings); }},
              {"variants", [&](yaml::Node* node) { readVariants(node, config.variants); }},
              {"entry_points", [&](yaml::Node* node) { config.entryPoints = readNames(node); }},
              {"intrinsics", [&](yaml::Node* node) { readIntrinsics(node, config.intrinsics); }},
              {"replace", [&](yaml::Node* node) { readPairs(node, config.replacements); }},
              {"extents", [&](yaml::Node* node) { readValues(node, config.extents); }},
              {"constants", [&](yaml::Node* node) { readValues(node, config.constants); }},
              {"recursion_limit", [&](yaml::Node* node) { readLimit(node, 1000000, config.recursionLimit); }},
              {"heap_per_thread", [&](yaml::Node* node) { readLimit(node, 1U << 24, config.heapPerThread); }},
              {"ignore", [&](yaml::Node* node) { config.ignored = readNames(node); }},
              {"independent", [&](yaml::Node* node) { config.independent = readNames(node); }},
              {"per_thread", [&](yaml::Node* node) { config.perThread = readNames(node); }}});
  }

  void readBindings(yaml::Node* node, std::vector<Binding>& bindings) {
    readMapping(node, [&](const Text& key, yaml::Node* value) {
      Binding binding{key, readList(value), llvm::isa_and_nonnull<yaml::SequenceNode>(value)};
      if (binding.classes.empty()) {
        error(key.location, quote(key.text) + " is bound to nothing; name a class, or write null");
        return;
      }
      dropNull(binding);
      bindings.push_back(std::move(binding));
    });
  }

  void readVariants(yaml::Node* node, std::vector<Variant>& variants) {
    readMapping(node, [&](const Text& name, yaml::Node* value) {
      if (name.text.empty()) error(name.location, "a variant needs a name");
      Variant& variant = variants.emplace_back(name);
      readKeys(value, {{"bindings", [&](yaml::Node* inner) { readBindings(inner, variant.bindings); }},
                       {"constants", [&](yaml::Node* inner) { readValues(inner, variant.constants); }}});
    });
  }

  void readIntrinsics(yaml::Node* node, std::vector<Intrinsic>& intrinsics) {
    readMapping(node, [&](const Text& name, yaml::Node* value) {
      Intrinsic intrinsic{name, {}, {}, {}, {}};
      const auto into = [&](std::optional<Text>& slot) {
        return [&](yaml::Node* inner) {
          slot = readText(inner);
          if (slot && slot->text.empty()) error(slot->location, "expected a name, not empty text");
        };
      };
      const bool isValid = readKeys(value, {{"function", into(intrinsic.function)},
                                            {"type", into(intrinsic.type)},
                                            {"constant", into(intrinsic.constant)},
                                            {"include", into(intrinsic.include)}});
      const int kinds =
          (intrinsic.function ? 1 : 0) + (intrinsic.type ? 1 : 0) + (intrinsic.constant ? 1 : 0);
      if (kinds == 1 || (kinds == 0 && intrinsic.include)) {
        intrinsics.push_back(std::move(intrinsic));
      } else if (isValid) {
        error(name.location, quote(name.text) + " needs exactly one of 'function', 'type' and 'constant'");
      }
    });
  }

  void readLimit(yaml::Node* node, unsigned largest, unsigned& limit) {
    const std::optional<Text> text = readText(node);
    if (text && (llvm::StringRef(text->text).getAsInteger(10, limit) || limit < 1 || limit > largest))
      error(text->location, "expected a number from 1 to " + std::to_string(largest));
  }

  void readPairs(yaml::Node* node, std::vector<Pair>& pairs) {
    readMapping(node, [&](const Text& key, yaml::Node* value) {
      if (const std::optional<Text> text = readText(value)) pairs.push_back({key, *text});
    });
  }

  /// Their values are C++, which spells some of YAML's numbers otherwise: there 010 is 8.
  void readValues(yaml::Node* node, std::vector<Pair>& pairs) {
    constexpr std::array<std::pair<const char*, const char*>, 3> kSpellings = {{
        {"^([-+]?)0+([0-9]+)$", "\\1\\2"},
        {"^0o([0-7]+)$", "0\\1"},
        {"^([-+]?)\\.(inf|Inf|INF)$", "\\1__builtin_inf()"},
    }};
    readPairs(node, pairs);
    for (Pair& pair : pairs) {
      for (const auto& [inYaml, inCpp] : kSpellings)
        pair.value.text = llvm::Regex(inYaml).sub(inCpp, pair.value.text);
    }
  }

  /// Reads a mapping whose keys are fixed. False if it has others.
  bool readKeys(yaml::Node* node, const std::map<std::string, ReadValue>& readers) {
    bool allKnown = true;
    const bool isMapping = readMapping(node, [&](const Text& key, yaml::Node* value) {
      if (const auto reader = readers.find(key.text); reader != readers.end()) return reader->second(value);
      std::vector<std::string> known;
      known.reserve(readers.size());
      for (const auto& entry : readers) known.push_back(entry.first);
      diagnostics_.error(key.location, "unknown key " + quote(key.text) + suggestNearest(key.text, known),
                         "the keys here are: " + join(known));
      allKnown = false;
    });
    return isMapping && allKnown;
  }

  bool readMapping(yaml::Node* node, const std::function<void(const Text&, yaml::Node*)>& readEntry) {
    if (isEmpty(node)) return true;
    auto* mapping = llvm::dyn_cast<yaml::MappingNode>(node);
    if (mapping == nullptr) {
      error(locate(node), llvm::isa<yaml::AliasNode>(node) ? "YAML aliases are not supported"
                                                           : "expected entries of the form 'key: value'");
      return false;
    }
    std::set<std::string> seen;
    for (yaml::KeyValueNode& entry : *mapping) {
      const std::optional<Text> key = readText(entry.getKey());
      if (!key) continue;
      if (!seen.insert(key->text).second) error(key->location, "duplicate key " + quote(key->text));
      lastKey_ = key->location;
      readEntry(*key, entry.getValue());
    }
    return true;
  }

  std::vector<Text> readNames(yaml::Node* node) {
    return isEmpty(node) ? std::vector<Text>() : readList(node);
  }

  /// One name counts as a list of one.
  std::vector<Text> readList(yaml::Node* node) {
    std::vector<Text> list;
    const auto add = [&](yaml::Node* item) {
      if (const std::optional<Text> text = readText(item)) list.push_back(*text);
    };
    if (auto* sequence = llvm::dyn_cast_or_null<yaml::SequenceNode>(node)) {
      for (yaml::Node& item : *sequence) add(&item);
    } else if (!llvm::isa_and_nonnull<yaml::NullNode>(node)) {
      add(node);
    }
    return list;
  }

  std::optional<Text> readText(yaml::Node* node) {
    if (auto* block = llvm::dyn_cast_or_null<yaml::BlockScalarNode>(node)) {
      return Text{block->getValue().trim().str(), locate(node)};
    }
    if (auto* scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node)) {
      llvm::SmallString<64> storage;
      return Text{scalar->getValue(storage).trim().str(), locate(node)};
    }
    const bool hasNoPlace = node == nullptr || llvm::isa<yaml::NullNode, yaml::AliasNode>(node);
    error(hasNoPlace ? lastKey_ : locate(node), "expected a name or other text");
    return std::nullopt;
  }

  // After a syntax error the parser's nodes say nothing about the file.
  void error(Location location, std::string text) {
    if (isBroken_) return;
    const bool hasNoBreakSpace = file_.text.find("\u00a0") != std::string::npos;
    diagnostics_.error(location, std::move(text),
                       hasNoBreakSpace ? "the file has a no-break space, which is no space to YAML" : "");
  }

  Location locate(const yaml::Node* node) const { return locate(node->getSourceRange().Start); }

  Location locate(llvm::SMLoc position) const {
    if (!position.isValid()) return {&file_};
    // getLineAndColumn would search back through the line, which may be the whole file.
    const auto& buffer = manager_.getBufferInfo(manager_.getMainFileID());
    const unsigned line = buffer.getLineNumber(position.getPointer());
    return {&file_, line,
            static_cast<unsigned>(position.getPointer() - buffer.getPointerForLineNumber(line) + 1)};
  }

  const SourceFile& file_;
  Diagnostics& diagnostics_;
  llvm::SourceMgr manager_;
  Location lastKey_{&file_};
  bool isBroken_ = false;
};

}  // namespace

Config parse(const SourceFile& file, Diagnostics& diagnostics) { return Reader(file, diagnostics).read(); }

std::optional<Binding> parseBinding(const SourceFile& option) {
  const auto [left, right] = llvm::StringRef(option.text).split('=');
  const std::string key = left.trim().str();
  const std::string type = right.trim().str();
  if (key.empty() || type.empty()) return std::nullopt;
  Binding binding{{key, {&option}}, {}};
  binding.isList = type.starts_with('[') && type.ends_with(']');
  // A comma between brackets belongs to a name.
  const std::string names = binding.isList ? type.substr(1, type.size() - 2) + "," : type + ",";
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    depth += static_cast<int>(names[i] == '<' || names[i] == '(') -
             static_cast<int>(names[i] == '>' || names[i] == ')');
    if (i + 1 < names.size() && (names[i] != ',' || depth > 0 || !binding.isList)) continue;
    binding.classes.push_back({llvm::StringRef(names).slice(start, i).trim().trim('"').str(), {&option}});
    start = i + 1;
  }
  dropNull(binding);
  return binding;
}

}  // namespace inlay::config
