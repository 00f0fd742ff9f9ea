#include "support/diagnostics.hpp"

#include <llvm/Support/JSON.h>

#include <filesystem>
#include <map>
#include <utility>

#include "support/text.hpp"

namespace inlay {
namespace {

constexpr std::string_view kConfig = "{config}";
constexpr std::size_t kLongestQuotedLine = 400;

/// ANSI's codes for bold text, in the colours that Clang gives each part.
std::string_view styleOf(std::string_view part) {
  static const std::map<std::string_view, std::string_view> kStyles = {
      {"error", "1;31"}, {"warning", "1;35"}, {"remark", "1;34"},
      {"note", "1;36"},  {"caret", "1;32"},   {"text", "1"}};
  return kStyles.at(part);
}

std::string paint(const std::string& text, std::string_view part, bool usesColour) {
  return usesColour && !text.empty() ? "\033[" + std::string(styleOf(part)) + "m" + text + "\033[0m" : text;
}

std::string place(Location location) {
  if (location.file == nullptr) return "";
  if (location.line == 0) return location.file->path + ": ";
  return location.file->path + ":" + std::to_string(location.line) + ":" + std::to_string(location.column) +
         ": ";
}

std::string quoteLine(Location location, bool usesColour) {
  if (location.file == nullptr || location.line == 0) return "";
  std::string_view rest = location.file->text;
  for (unsigned line = 1; line < location.line; ++line) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) return "";
    rest.remove_prefix(end + 1);
  }
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  if (line.empty() || line.size() > kLongestQuotedLine || !llvm::json::isUTF8(line)) return "";
  std::string indent;
  for (const char c : line.substr(0, location.column - 1)) {
    const bool continuesCharacter = (c & 0xC0) == 0x80;
    if (!continuesCharacter) indent += c == '\t' ? '\t' : ' ';
  }
  return "  " + std::string(line) + "\n  " + indent + paint("^", "caret", usesColour) + "\n";
}

}  // namespace

std::string adviceToIgnore(const std::string& name) {
  return "if " + quote(name) + " only serves the host, list it under 'ignore' in {config}";
}

std::string Addition::line() const {
  return (value.empty() ? "- " + yamlText(key) : yamlText(key) + ": " + yamlText(value)) +
         (remark.empty() ? "" : "  # " + commentText(remark));
}

std::string Location::brief() const {
  if (file == nullptr) return "";
  return std::filesystem::path(file->path).filename().string() + ":" + std::to_string(line);
}

Diagnostics::Trial::Trial(Diagnostics& diagnostics)
    : diagnostics_(diagnostics),
      out_(std::exchange(diagnostics.out_, &held_)),
      printed_(diagnostics.printed_),
      errorCount_(diagnostics.errorCount_),
      remedyCount_(diagnostics.remedies_.size()) {}

Diagnostics::Trial::~Trial() { *(diagnostics_.out_ = out_) << held_.str(); }

void Diagnostics::Trial::drop() {
  held_.str("");
  diagnostics_.printed_ = printed_;
  diagnostics_.errorCount_ = errorCount_;
  diagnostics_.remedies_.resize(remedyCount_);
  if (errorCount_ == 0) diagnostics_.firstError_.clear();
}

void Diagnostics::error(const Diagnostic& diagnostic) {
  ++errorCount_;
  if (firstError_.empty()) firstError_ = diagnostic.text;
  if (!diagnostic.cause.empty() && !printed_.insert(diagnostic.cause).second) return;
  if (diagnostic.remedy) remedies_.push_back(*diagnostic.remedy);
  // One call into a library may go wrong in many ways there.
  const bool isInLibrary = !diagnostic.notes.empty() && diagnostic.notes[0].location.file != nullptr &&
                           !diagnostic.notes[0].location.inUserCode() && diagnostic.location.inUserCode();
  if (isInLibrary && !printed_.insert(place(diagnostic.location)).second) return;
  if (!diagnostic.text.empty()) print(errorWord_, diagnostic);
}

void Diagnostics::error(Location location, std::string text, std::string advice) {
  Diagnostic diagnostic{location, std::move(text)};
  if (!advice.empty()) diagnostic.notes.push_back({{}, std::move(advice)});
  error(diagnostic);
}

void Diagnostics::print(std::string_view severity, const Diagnostic& diagnostic) {
  Location line = diagnostic.location;
  line.column = 0;
  if (!printed_.insert(place(line) + diagnostic.text).second) return;
  const auto head = [&](const std::string& where, std::string_view kind) {
    return paint(where, "text", usesColour_) + paint(std::string(kind) + ": ", kind, usesColour_);
  };
  *out_ << head(diagnostic.location.file == nullptr ? "inlay: " : place(diagnostic.location), severity)
        << paint(diagnostic.text, "text", usesColour_) << '\n'
        << quoteLine(diagnostic.location, usesColour_);
  std::vector<Note> notes = diagnostic.notes;
  if (const std::optional<Addition>& remedy = diagnostic.remedy)
    notes.push_back({{}, "add this under '" + remedy->section + "' in {config}:  " + remedy->line()});
  const std::string config = config_.empty() ? "a configuration" : config_;
  bool needsConfig = false;
  for (Note& note : notes) {
    for (std::size_t at = 0; (at = note.text.find(kConfig, at)) != std::string::npos; at += config.size()) {
      note.text.replace(at, kConfig.size(), config);
      needsConfig = config_.empty();
    }
    *out_ << head(place(note.location), "note") << note.text << '\n';
  }
  if (needsConfig && printed_.emplace(kConfig).second)
    *out_ << head("", "note")
          << "none was given: name one with -c, or with CONFIG in CMake; --init writes a first one\n";
}

}  // namespace inlay
