// What a number or an address is, in terms of those that are not known.
#pragma once

#include <set>

#include "ir/program.hpp"

namespace inlay {

/// Equal terms are one object.
struct Term {
  enum class Kind : std::uint8_t {
    Constant,
    Choice,     // a condition, the value if it holds, and the value if not
    Operation,  // `op`, of two operands
    Convert,
    Applied,  // the pure function `name`
    Load,     // from memory that nothing writes
    // Addresses. Their type is null, except that an Element has the array's element type.
    Given,  // of the object numbered `integer`, which is only read
    Local,
    Member,
    Element,  // an array or a pointer, then the index
  };

  Kind kind = Kind::Constant;
  const Type* type = nullptr;
  std::vector<const Term*> operands = {};
  Operator op = Operator::None;
  Int integer = 0;  // also the bits of a floating-point Constant, as a double
  const Field* field = nullptr;
  std::string name = {};

  auto operator<=>(const Term&) const = default;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool isFloating() const { return kind < Kind::Given && type->is(TypeKind::Floating); }
  [[nodiscard]] double floating() const;
};

/// Makes terms, and folds what is constant.
class Terms {
 public:
  explicit Terms(Program& program) : boolean_(program.boolType()) {}

  const Term* make(Term term) { return &*terms_.insert(std::move(term)).first; }
  const Term* constant(const Type* type, Int value);
  const Term* floating(const Type* type, double value);
  const Term* truth(bool value) { return constant(boolean_, value ? 1 : 0); }

  const Term* choice(const Term* condition, const Term* ifSo, const Term* ifNot);
  const Term* both(const Term* one, const Term* other) { return choice(one, other, truth(false)); }
  const Term* either(const Term* one, const Term* other) { return choice(one, truth(true), other); }
  const Term* negation(const Term* condition) { return choice(condition, truth(false), truth(true)); }

  const Term* operation(Operator op, const Term* left, const Term* right, const Type* type);
  const Term* converted(const Term* value, const Type* type);
  const Term* isNan(const Term* value);

 private:
  const Type* boolean_;
  std::set<Term> terms_;
};

}  // namespace inlay
