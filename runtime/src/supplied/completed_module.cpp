#include "supplied/completed_module.hpp"

#include <algorithm>
#include <filesystem>

#include "supplied/compiler_log.hpp"
#include "supplied/lexical.hpp"
#include "system.hpp"

namespace inlay::runtime::supplied {
namespace {

// A missing return is an error on both devices, and so is what only one of them would accept.
constexpr const char* kStrictness = R"(#ifdef INLAY_CPU_DEVICE
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wreturn-type"
#pragma GCC diagnostic error "-Wvla"
#pragma GCC diagnostic error "-Wnarrowing"
#else
#pragma nv_diagnostic push
#pragma nv_diag_error 117, 940, 2361
#endif
)";

// Compilers report a missing return at the closing brace, so the function must end before the strictness
// does. The .cu's own brace then closes a namespace.
constexpr const char* kEnding = R"(}
#ifdef INLAY_CPU_DEVICE
#pragma GCC diagnostic pop
#else
#pragma nv_diagnostic pop
#endif
namespace inlay_after_body {
)";

std::string contentsOf(const Text& source, const std::string& label) {
  const std::string text = "#line 1 \"" + label + "\"\n" + source.text + '\n';
  return kStrictness + (source.isExpression ? "return (\n" + text + ");" : text) + kEnding;
}

/// In UTF-8.
bool startsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

/// As a compiler would, but with columns in characters.
[[noreturn]] void report(const Text& source, const Mistake& mistake) {
  const std::vector<std::string_view> before =
      linesOf(std::string_view(source.text).substr(0, mistake.offset));
  std::string indent;
  for (const char c : before.back()) {
    if (startsCharacter(c)) indent += c == '\t' ? c : ' ';
  }
  std::string line(linesOf(source.text)[before.size() - 1]);
  if (line.ends_with('\r')) line.pop_back();
  std::ranges::replace(line, '\0', ' ');
  throw Error(std::string(source.function->name) + ':' + std::to_string(before.size()) + ':' +
              std::to_string(indent.size() + 1) + ": error: " + mistake.message + '\n' + line + '\n' +
              indent + '^');
}

}  // namespace

CompletedModule::CompletedModule(const glue::Module& original, std::vector<Text> texts)
    : originalPath_(std::filesystem::path(original.name).filename()),
      name_("completed-" + originalPath_),
      headers_(original.headers.begin(), original.headers.end()),
      module_(original) {
  for (Text& source : texts) {
    if (const std::optional<Mistake> mistake = findLooseEnd(source.text)) report(source, *mistake);
    std::string label = "<" + std::string(source.function->name) + ">";
    while (std::ranges::count(bodies_, label, &Body::label) != 0) label.insert(1, "'");  // overloads
    const std::string path = std::string(source.function->macro) + ".h";
    text_ += "#define " + std::string(source.function->macro) + " \"" + path + "\"\n";
    std::string contents = contentsOf(source, label);
    bodies_.push_back({std::move(source), label, path, std::move(contents)});
  }
  text_ += "#include \"" + originalPath_ + "\"\n";
  headers_.push_back({originalPath_.c_str(), original.text});
  for (const Body& body : bodies_) headers_.push_back({body.path.c_str(), body.contents});
  module_.name = name_.c_str();
  module_.text = text_;
  module_.headers = headers_;
}

void CompletedModule::blameText(const CompileError& error) const {
  for (const Body& body : bodies_) {
    if (const std::optional<Mistake> mistake = firstErrorIn(error.what(), body.label, body.source.text))
      report(body.source, *mistake);
  }
}

}  // namespace inlay::runtime::supplied
