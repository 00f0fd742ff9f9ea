// The #line directives that map the .cu to the sources.
#pragma once

#include <string>

#include "ir/tree.hpp"

namespace inlay {

/// For a function that inlay made, the place of its last statement.
Location sourceLine(const Function& function);

/// A whole line, or nothing if there is no such place.
std::string lineDirective(Location location);

/// Gives the statements of one function their lines, in the order in which they are printed. Inlined library
/// code belongs to the user's call, and code that inlay made to the statement before it.
class LineMapper {
 public:
  explicit LineMapper(const Function& function) : function_(function), last_(sourceLine(function)) {}

  /// What to print first. For a do-while, it is the line of the condition.
  std::string before(const Stmt& stmt, bool isInMidLine);

 private:
  const Function& function_;
  Location last_;
  unsigned activeMasks_ = 0;
};

/// Drops the directives that say what counting lines would.
std::string withoutNeedlessDirectives(const std::string& code);

}  // namespace inlay
