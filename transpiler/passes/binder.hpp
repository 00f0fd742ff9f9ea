// What the files of the bind pass share.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "passes/host_shapes.hpp"

namespace inlay {

/// What a place is, or what a pointer points to.
inline const Type* objectType(const Expr& expr) {
  return !expr.isPlace && expr.type->is(TypeKind::Pointer) ? expr.type->element : expr.type;
}

/// One attempt at copying the program with shapes. It is repeated until `shapes` learns nothing from it.
class BindingRound {
 public:
  /// A function with the shapes of its parameters. Numbered across rounds, so that sites keep their identity.
  using Signature = std::pair<const Function*, std::vector<const Type*>>;
  using Numbering = std::map<Signature, std::size_t>;

  BindingRound(Program& program, Sources& sources, Shapes& shapes, Numbering& numbering,
               std::vector<HostShapes>& hosts)
      : program(program), sources(sources), shapes(shapes), hosts(hosts), numbering_(numbering) {}

  /// For a destructor, `parameters` holds the object. Null if the copies would never end.
  Function* instance(Function& source, const std::vector<const Type*>& parameters);
  /// A copy that no other call shares.
  Function* copy(Function& source, const std::vector<const Type*>& parameters);
  std::size_t number(const Function& source, const std::vector<const Type*>& parameters);
  Variable* global(Variable& source);
  void requireDestructors(const Type* shape);
  /// Hands the destructors to their records, once the round has turned out to be the last.
  void finish();

  Program& program;
  Sources& sources;
  Shapes& shapes;
  std::vector<HostShapes>& hosts;
  std::set<const Function*> usesUnbound;
  /// The functions that only return an expression without effects, and its value if that is constant.
  std::unordered_map<const Function*, std::optional<Int>> accessors;

 private:
  void fill(Function& copy, Function& source, const std::vector<const Type*>& parameters);

  Numbering& numbering_;
  std::unordered_map<std::size_t, Function*> instances_;
  std::unordered_map<const Function*, int> nesting_;
  std::unordered_map<const Variable*, Variable*> globals_;
  std::unordered_map<Record*, Function*> destructors_;
};

/// Copies the body of one function.
class BodyBinder {
 public:
  BodyBinder(BindingRound& round, Function& target, std::size_t number)
      : round_(round), program_(round.program), shapes_(round.shapes), target_(target), number_(number) {}

  void bindFunction(const Function& source, const std::vector<const Type*>& parameters);
  Expr* bind(const Expr& source);

 private:
  // bind_statements.cpp
  Variable* redeclare(const Variable& source, const Type* shape);
  Block bind(const Block& source);
  void bind(const Stmt& source, Block& out);
  Expr* returned(Expr* value);
  std::optional<Int> knownValue(const Expr* expr);
  bool isInert(const Expr* expr) const;
  void noteIfAccessor();

  // bind_expressions.cpp
  Expr* bindNode(const Expr& source, Expr* copy);
  Expr* leaf(const Expr& source, Expr* copy);
  Expr* constructInBytes(const Expr& source);
  Expr* choice(const Expr& source);
  Expr* assign(const Expr& source, Expr* copy);
  Expr* compare(const Expr& source, Expr* copy);
  Expr* nullTest(Expr* pointer);
  Expr* cast(const Expr& source, Expr* copy);
  Expr* aggregate(const Expr& source, Expr* copy);
  Expr* after(Expr* discarded, Expr* value);
  Expr* poison(const Expr& source, ExprKind kind);
  Expr* fail(const Expr& source, std::string why);
  Expr* error(const Expr& source, Diagnostic problem);
  Expr* conflict(const Expr& source, const Type* left, const Type* right);

  // bind_objects.cpp
  Expr* upcast(const Expr& source, Expr* operand, const Record& base);
  Expr* view(const Expr& source, Expr* operand);
  Expr* member(const Expr& source, Expr* object, const Field& field);
  Expr* load(const Expr& source, Expr* place);
  Expr* copyOut(const Expr& source, const Type* sourceType, const std::function<Expr*()>& place);

  // bind_calls.cpp
  Expr* call(const Expr& source, Function& named, std::vector<Expr*> arguments, bool isVirtual);
  Expr* indirectCall(const Expr& source, std::vector<Expr*> operands);
  Expr* dispatch(const Expr& source, const std::vector<Function*>& targets, std::vector<Expr*> operands);

  const Type* undecided(const Type* source, const void* site) {
    return shapes_.undecided(source, {site, number_});
  }

  BindingRound& round_;
  Program& program_;
  Shapes& shapes_;
  Function& target_;
  std::size_t number_;
  std::unordered_map<const Variable*, Variable*> variables_;
  std::unordered_map<const Label*, Label*> labels_;
  std::unordered_map<const Variable*, Int> numbers_;  // the locals that keep a known value
};

}  // namespace inlay
