#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace inlay {

struct SourceFile {
  std::string path;
  std::string text;
  bool isLibrary = false;  // a system header, or one of inlay's own
};

struct Location {
  const SourceFile* file = nullptr;
  unsigned line = 0;
  unsigned column = 0;

  [[nodiscard]] bool inUserCode() const { return file != nullptr && !file->isLibrary; }
  /// "file.cpp:12", the same wherever the sources are checked out.
  [[nodiscard]] std::string brief() const;
};

struct Note {
  Location location;
  std::string text;
};

/// A line for the configuration.
struct Addition {
  /// The value that only the user can supply.
  static constexpr const char* kUnknown = "TODO";

  std::string section;
  std::string key;
  std::string value;  // empty if the section is a list
  std::string remark = {};

  /// As YAML, without the section.
  [[nodiscard]] std::string line() const;
};

/// In a note, `{config}` stands for the name of the configuration file.
struct Diagnostic {
  Location location;
  std::string text;  // empty if it only follows from an error that has been reported
  std::vector<Note> notes = {};
  std::string cause = {};  // of the errors that have the same, only the first is printed
  std::optional<Addition> remedy = {};
};

/// Also serves as the cause of all the errors that following it removes.
std::string adviceToIgnore(const std::string& name);

/// Prints diagnostics the way Clang does, each one once.
class Diagnostics {
 public:
  /// While it lives, nothing is printed. Then all is, unless it has been dropped.
  class Trial {
   public:
    explicit Trial(Diagnostics& diagnostics);
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial();

    /// As if nothing had been reported since the start.
    void drop();

   private:
    Diagnostics& diagnostics_;
    std::ostringstream held_;
    std::ostream* out_;
    std::set<std::string> printed_;
    std::size_t errorCount_;
    std::size_t remedyCount_;
  };

  explicit Diagnostics(std::ostream& out) : out_(&out) {}

  void useColour(bool isWanted) { usesColour_ = isWanted; }
  void printErrorsAsWarnings() { errorWord_ = "warning"; }
  void nameConfig(std::string path) { config_ = std::move(path); }

  void error(const Diagnostic& diagnostic);
  void error(Location location, std::string text, std::string advice = {});
  void warning(const Diagnostic& diagnostic) { print("warning", diagnostic); }
  void remark(const Diagnostic& diagnostic) { print("remark", diagnostic); }
  /// For messages that Clang has worded. An error among them must be counted too.
  void relay(const std::string& messages) { *out_ << messages; }
  void countError() { ++errorCount_; }
  [[nodiscard]] std::size_t errorCount() const { return errorCount_; }
  /// The place and the text of all that has been said.
  [[nodiscard]] const std::set<std::string>& reported() const { return printed_; }
  /// Its text, without the place.
  [[nodiscard]] const std::string& firstError() const { return firstError_; }
  [[nodiscard]] const std::vector<Addition>& remedies() const { return remedies_; }
  [[nodiscard]] bool failed() const { return errorCount_ > 0; }

 private:
  void print(std::string_view severity, const Diagnostic& diagnostic);

  std::ostream* out_;
  std::set<std::string> printed_;
  std::size_t errorCount_ = 0;
  std::string firstError_;
  std::vector<Addition> remedies_;
  std::string config_;
  std::string_view errorWord_ = "error";
  bool usesColour_ = false;
};

/// A bug in inlay, as opposed to a fault in its input.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

}  // namespace inlay
