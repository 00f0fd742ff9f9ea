// What a function does with addresses that it has cast to integers.
#pragma once

#include <map>

#include "ir/tree.hpp"

namespace inlay {

/// `<=>` on integers, as which the library compares smart pointers.
bool isThreeWay(const Expr& expr);

class AddressNumbers {
 public:
  explicit AddressNumbers(const Function& function);

  /// The pointer that `operand` is, or is the address of: also through a local that never changes.
  [[nodiscard]] const Expr* pointerIn(const Expr* operand) const;
  /// Likewise, if a number may be added to the address.
  [[nodiscard]] const Expr* pointerBehind(const Expr* operand) const;

  /// The pointers whose addresses matter beyond their alignment. Each is marked if anything more is done with
  /// it than to compare it, or to subtract another.
  std::vector<std::pair<const Expr*, bool>> uses;

 private:
  void visit(const Expr* expr);

  std::map<const Variable*, const Expr*> locals_;
};

}  // namespace inlay
