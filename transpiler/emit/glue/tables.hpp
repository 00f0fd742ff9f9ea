#pragma once

#include <map>
#include <string>
#include <vector>

namespace inlay {

/// The constants of the glue. Equal ones are defined once.
class GlueTables {
 public:
  /// The name of an array of these rows, or empty braces.
  std::string list(const std::string& type, const std::vector<std::string>& rows);
  std::string literals(std::vector<std::string> texts);
  /// The address of an object with this initialiser.
  std::string object(const std::string& type, const std::string& fields);
  /// For an object that is referred to before `define` gives its initialiser.
  std::string declare(const std::string& type);
  void define(const std::string& type, const std::string& name, const std::string& fields);

  [[nodiscard]] std::string text() const { return ahead_ + definitions_; }

 private:
  std::string ahead_;
  std::string definitions_;
  std::map<std::string, std::string> defined_;
  std::size_t declared_ = 0;
};

/// A designated initialiser that follows others, or nothing for false or 0.
std::string flag(const char* name, bool isSet);
std::string count(const char* name, std::size_t value);

}  // namespace inlay
