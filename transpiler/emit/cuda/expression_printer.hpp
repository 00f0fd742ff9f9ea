#pragma once

#include <set>
#include <string>
#include <vector>

#include "emit/cuda/assign_names.hpp"

namespace inlay {

/// What the printed code turns out to need from the top of the file.
struct PreambleNeeds {
  std::vector<std::string> failures;
  std::set<std::string> words;  // of the intrinsics and macros in use
  bool narrowIndex = false;     // a loop's index could overflow
  bool asLvalue = false;
  bool overload = false;
  bool placementNew = false;
  bool tagOf = false;
  bool untagged = false;
  bool uploaded = false;
  bool graph = false;
  bool tagged = false;
};

/// Prints expressions with the fewest parentheses and casts that keep their meaning.
///
/// A conversion is left out only where the context provably makes the same one, whatever the source spelled:
/// inlining moves expressions into other contexts.
class ExpressionPrinter {
 public:
  /// `function` is null for the value of a constant.
  ExpressionPrinter(PreambleNeeds& needs, const Overloads& overloads, const Function* function);

  std::string statement(const Expr& expr);
  std::string condition(const Expr& expr);
  /// With exactly its type.
  std::string value(const Expr& expr) { return within(exact(expr), kAssignment); }
  /// As it initialises, or is returned as, a `type`.
  std::string argument(const Expr& expr, const Type* type);
  /// What follows a variable's name: ` = 1`, `{1, 2}` or nothing.
  std::string initializer(const Expr& expr, const Type* type);
  /// What follows a name in a constructor's list, with its brackets.
  std::string memberInitializer(const Expr& expr, const Type* type);

 private:
  enum Precedence : std::uint8_t {
    kComma,
    kAssignment,
    kOr,
    kAnd,
    kBitOr,
    kBitXor,
    kBitAnd,
    kEquality,
    kRelation,
    kShift,
    kSum,
    kProduct,
    kPrefix,
    kPostfix,
  };
  struct Text {
    std::string text;
    Precedence precedence = kPostfix;
  };

  // expression_printer.cpp
  Text print(const Expr& expr);
  Text exact(const Expr& expr);
  Text discarded(const Expr& expr);
  Text member(const Expr& expr);
  static Text unary(const std::string& symbol, const Text& operand);
  static Text infix(std::string_view symbol, const Text& left, const Text& right);
  Text call(const Expr& expr);
  Text operatorCall(const Expr& expr);
  Text intrinsic(const Expr& expr);
  Text failure(const Expr& expr);
  std::string siteOf(const Expr& expr);
  std::string braces(const Expr& expr);
  std::string element(const Expr& expr, const Type* type);
  std::string constructorArguments(const Expr& expr);
  static Precedence precedenceOf(std::string_view symbol);
  static std::string within(const Text& text, Precedence context);

  // conversion_printer.cpp
  Text literal(const Expr& expr);
  Text cast(const Expr& expr);
  static Text castTo(const Type* type, const Text& operand);
  Text converted(const Expr& expr, const Type* type);
  Text exactArgument(const Expr& expr, const Type* type);
  Text lvalue(const Expr& place);
  Text bound(const Expr& place, const Type* reference);
  Text target(const Expr& place);
  Text promoted(const Expr& expr);
  Text offset(const Expr& expr);
  Text arithmetic(const Expr& expr);
  Text assignment(const Expr& expr);
  Text truth(const Expr& expr);

  PreambleNeeds& needs_;
  const Overloads& overloads_;
  const Variable* self_ = nullptr;  // printed as *this
  std::set<std::string> locals_;
};

}  // namespace inlay
