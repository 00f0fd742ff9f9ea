// Runs a small function on made-up values, to learn what reading it would not tell.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "ir/tree.hpp"

namespace inlay {

/// A value, or the memory that holds one.
struct Cell {
  Int integer = 0;                            // of the array that a pointer to a set leads into, the tag
  long double floating = 0;                   // so that a small change stands out from rounding
  Cell* target = nullptr;                     // of a pointer or a reference
  std::map<const Field*, Cell> members = {};  // also those of its bases
  std::map<Int, Cell> elements = {};

  Cell* array = nullptr;  // that it is the element `index` of
  Int index = 0;
  bool isGiven = false;  // it is the host's, so it is only read, and elements are made up as they are needed

  void assign(const Cell& value);
};

bool isSamePlace(const Cell* one, const Cell* other);

class Interpreter {
 public:
  /// Thrown for code that it cannot run.
  struct Unsupported {};
  /// Thrown where C++ leaves it undefined.
  struct Undefined {};
  /// Thrown where the code throws or asserts.
  struct Failed : Undefined {};

  /// `invent` sets a number, given its type. Arithmetic is not rounded to its type, and conversions are only
  /// if it `narrows`.
  Interpreter(std::function<void(Cell&, const Type*)> invent, bool narrows, std::size_t& stepsLeft)
      : invent_(std::move(invent)), narrows_(narrows), stepsLeft_(stepsLeft) {}

  /// Lasts as long as this object does.
  Cell& invented(const Type* type, bool isGiven);
  Cell& copyOf(const Cell& value);
  /// Its parameters must be references.
  Cell call(const Function& function, const std::vector<Cell*>& arguments);

  /// The largest finite result of floating-point arithmetic so far.
  [[nodiscard]] long double magnitude() const { return magnitude_; }

  /// Each condition of a branch, with what it has come to.
  std::set<std::pair<const Expr*, bool>> outcomes;

 private:
  enum class Flow : std::uint8_t { Next, Break, Continue, Return };
  struct Frame {
    std::unordered_map<const Variable*, Cell*> variables;
    Cell* result;
    const Type* resultType;
  };

  void invent(Cell& cell, const Type* type, bool isGiven);
  Cell& element(Cell& array, Int index, const Type* type);
  Cell& moved(Cell* from, Int distance, const Type* type);
  void initialize(Cell& target, const Type* type, const Expr& source);
  void invoke(const Expr& call, Cell& result);
  Flow run(const Block& block, std::size_t first = 0);
  Flow run(const Stmt& stmt);
  Flow loop(const Stmt& stmt);
  Cell& place(const Expr& expr);
  Cell& update(const Expr& expr, Cell* old);
  Cell value(const Expr& expr);
  bool holds(const Expr& condition);
  [[nodiscard]] Cell converted(const Cell& value, const Type* from, const Type* to) const;
  Cell arithmetic(Operator op, const Cell& left, const Cell& right, const Type* type);
  Cell intrinsic(const Expr& call);

  std::function<void(Cell&, const Type*)> invent_;
  bool narrows_;
  std::size_t& stepsLeft_;
  std::deque<Cell> cells_;
  std::deque<Frame> frames_;
  std::unordered_map<const Variable*, Cell*> globals_;
  long double magnitude_ = 0;
};

}  // namespace inlay
