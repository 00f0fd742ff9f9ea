// Runs a small function on unknown values. It takes both arms of each branch, so its results are terms that
// hold for all values.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "analysis/terms.hpp"

namespace inlay {

class Interpreter {
 public:
  /// Thrown for code that it cannot run, such as a loop whose length is not known.
  struct Unsupported {};

  /// Unless it `narrows`, a conversion between floating-point types changes nothing.
  Interpreter(Program& program, Terms& terms, bool narrows)
      : terms_(terms),
        indexType_(program.integerType(64, true)),
        doubleType_(program.floatingType(64)),
        narrows_(narrows) {}

  // Objects are known by their addresses.
  const Term* unknownObject() { return newObject(Term::Kind::Given); }
  const Term* copyOf(const Term* object, const Type* type);
  /// Its numbers and pointers.
  std::vector<const Term*> contents(const Term* object, const Type* type);
  /// Its parameters must be references.
  const Term* call(const Function& function, const std::vector<const Term*>& arguments);

  /// The condition under which a call since the last question has thrown or failed an assertion.
  const Term* takeFailure() { return std::exchange(failure_, terms_.truth(false)); }

 private:
  struct Frame {
    const Term* result;
    const Type* resultType;
    // The conditions under which the code has been left in each way.
    const Term* returned;
    const Term* broke = returned;
    const Term* continued = returned;
    std::unordered_map<const Variable*, const Term*> variables = {};
  };
  using Arm = std::function<const Term*()>;
  using Mapping = std::function<const Term*(const Term*)>;

  const Term* newObject(Term::Kind kind = Term::Kind::Local);
  const Term* distribute(const Term* term, const Mapping& map);
  const Term* member(const Term* object, const Field* field);
  const Term* element(const Term* array, Int index, const Type* type);
  const Term* moved(const Term* pointer, const Term* distance, const Type* type);
  const Term* load(const Term* address, const Type* type);
  void store(const Term* address, const Term* value, const Term* condition);
  void findScalars(const Term* object, const Type* type,
                   std::vector<std::pair<const Term*, const Type*>>& found);
  void copy(const Term* target, const Term* source, const Type* type);

  void initialize(const Term* target, const Type* type, const Expr& source);
  void initializeParts(const Term* target, const Expr& aggregate);
  const Term* temporary(const Type* type, const Expr& source);
  void invoke(const Expr& call, const Term* result);
  void enter(const Function& function, Frame frame);
  void resume(const Term* condition);
  const Term* branch(const Expr& test, const Arm& ifSo, const Arm& ifNot);
  void run(const Block& block);
  void run(const Stmt& stmt);
  void runLoop(const Stmt& loop);
  void runSwitch(const Stmt& stmt);

  const Term* placeOf(const Variable& variable);
  const Term* place(const Expr& expr);
  const Term* update(const Expr& expr, const Term** old);
  const Term* value(const Expr& expr);
  const Term* cast(const Expr& expr);
  const Term* converted(const Term* value, const Type* type);
  const Term* arithmetic(Operator op, const Term* left, const Term* right, const Type* type);
  const Term* comparePointers(Operator op, const Term* left, const Term* right);
  const Term* intrinsic(const Expr& call);
  void step();

  Terms& terms_;
  const Type* indexType_;
  const Type* doubleType_;
  bool narrows_;
  const Term* failure_ = terms_.truth(false);
  const Term* running_ = terms_.truth(true);  // the condition under which the code gets here
  std::size_t steps_ = 0;
  std::deque<Frame> frames_;
  std::unordered_map<const Term*, const Term*> memory_;
  std::unordered_map<const Variable*, const Term*> globals_;
};

}  // namespace inlay
