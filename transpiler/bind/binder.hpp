// What the files of the bind pass share.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "bind/bind.hpp"
#include "bind/host_shapes.hpp"
#include "bind/member_uses.hpp"

namespace inlay {

/// What a place is, or what a pointer points to.
inline const Type* objectType(const Expr& expr) {
  return !expr.isPlace && expr.type->is(TypeKind::Pointer) ? expr.type->element : expr.type;
}

/// Why a launch fails that calls `callee` without an object.
std::string calledThroughNull(const std::string& callee);

/// One attempt at copying the program with shapes. It is repeated until `shapes` learns nothing from it.
class BindingRound {
 public:
  /// A function with the shapes of its parameters. Numbered across rounds, so that sites keep their identity.
  using Signature = std::tuple<const Function*, std::vector<const Type*>, Shapes::Site>;
  struct Numbering {
    std::map<Signature, std::size_t> instances;
    std::map<std::pair<const Variable*, Int>, Variable*> arguments;
    std::unordered_map<const Expr*, Expr*> loads;
  };

  BindingRound(Program& program, const BindInput& input, Shapes& shapes, Discoveries& discoveries,
               Numbering& numbering, std::vector<HostShapes>& hosts)
      : program(program),
        input(input),
        shapes(shapes),
        discoveries(discoveries),
        hosts(hosts),
        memberUses(shapes),
        numbering_(numbering) {}

  /// For a destructor, `parameters` holds the object. Null if the copies would never end.
  /// Calls from different sites share it unless they give their site.
  Function* instance(Function& source, const std::vector<const Type*>& parameters, Shapes::Site site = {});
  /// The function of a kernel, which no call shares.
  Function* startKernel(Function& entry, const std::vector<const Type*>& parameters);
  /// The parameters of the recursive instance that a call can share, or else `parameters`.
  ///
  /// Each instance has Unknowns of its own for its locals. If a call that passes those made another
  /// instance, recursion would make copies without end before any store could show that they are alike.
  std::vector<const Type*> shareInstance(const Function& source, std::vector<const Type*> parameters);
  /// Likewise for any switch of this kernel, recursive or not, since each copies all the overriders.
  std::vector<const Type*> shareSwitch(const Function& named, std::vector<const Type*> parameters);
  /// The entry point whose kernel is being made.
  [[nodiscard]] const Function* entry() const { return entry_; }
  std::size_t number(const Function& source, const std::vector<const Type*>& parameters,
                     Shapes::Site site = {});
  Variable* global(Variable& source);
  /// The array in shared memory of this length.
  Variable* sharedArray(Variable& source, std::size_t length);
  /// The type of a parameter that has this value in one instance.
  const Type* fixed(const Variable& parameter, Int value);
  /// The value of this place in the source, read in the branches of a conditional. The same in each round.
  Expr* loadOf(Expr* place);
  void requireDestructors(const Type* shape);
  /// Hands the destructors to their records, once the round has turned out to be the last.
  BoundKernels finish(Kernels kernels);

  Program& program;
  const BindInput& input;
  Shapes& shapes;
  Discoveries& discoveries;
  std::vector<HostShapes>& hosts;
  std::set<const Function*> usesUnbound;
  MemberUses memberUses;
  /// The functions that only return an expression without effects, and its value if that is constant.
  std::unordered_map<const Function*, std::optional<Int>> accessors;
  std::unordered_map<std::size_t, Function*> dispatchers;  // by number
  /// The parameters of those that are being filled, by the function that they switch for.
  std::unordered_map<const Function*, std::vector<std::vector<const Type*>>> openSwitches;

 private:
  /// Recursion that wraps an argument at each level would need copies without end, so the wrappers get to
  /// point to a set. True if binding has to start again.
  bool mixIfWrapping(const Function& source, const std::vector<const Type*>& parameters);
  void fill(Function& copy, Function& source, const std::vector<const Type*>& parameters, std::size_t number);

  struct Candidate {
    std::vector<const Type*> parameters;
    bool isRecursive = false;
  };

  Numbering& numbering_;
  const Function* entry_ = nullptr;
  /// The instances of this kernel that are being filled, or that recursion has come back to.
  std::unordered_map<const Function*, std::vector<Candidate>> candidates_;
  std::unordered_map<const Function*, std::vector<std::vector<const Type*>>> switches_;
  std::unordered_map<std::size_t, Function*> instances_;
  std::unordered_map<const Function*, int> nesting_;
  std::map<std::pair<const Variable*, std::size_t>, Variable*> globals_;  // by length too, if that is open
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
  // statements.cpp
  Variable* redeclare(const Variable& source, const Type* shape);
  Block bind(const Block& source);
  void bind(const Stmt& source, Block& out);
  Expr* returned(Expr* value);
  std::optional<Int> knownValue(const Expr* expr);
  bool isInert(const Expr* expr) const;
  void noteIfAccessor();

  // expressions.cpp
  /// Like `bind`, but a pointer keeps its class even if its interface is mixed.
  Expr* bindExactly(const Expr& source);
  /// An error in the place of a member or parameter that could not be bound.
  Expr* usable(const Expr& source, Expr* bound);
  Expr* loadMember(const Expr& source);
  Expr* bindNode(const Expr& source, Expr* copy);
  Expr* leaf(const Expr& source, Expr* copy);
  Expr* sizedArray(const Expr& source);
  /// The value of a number that gives shared memory its size. Learns which parameters it would take.
  std::optional<Int> knownSize(const Expr* bound);
  Expr* constructInBytes(const Expr& source);
  Expr* choice(const Expr& source);
  Expr* assign(const Expr& source, Expr* copy);
  Expr* compare(const Expr& source, Expr* copy);
  Expr* nullTest(Expr* pointer, const Type& imported);
  Expr* cast(const Expr& source, Expr* copy);
  Expr* aggregate(const Expr& source, Expr* copy);
  Expr* after(Expr* discarded, Expr* value);
  Expr* poison(const Expr& source, ExprKind kind);
  Expr* fail(const Expr& source, std::string why);
  Expr* error(const Expr& source, Diagnostic problem);
  Expr* conflict(const Expr& source, const Type* left, const Type* right);

  // objects.cpp
  Expr* upcast(const Expr& source, Expr* operand, const Record& base);
  /// Like `upcast`, for a base that is then used without its complete object.
  Expr* slice(const Expr& source, Expr* operand, const Record& base);
  Expr* view(const Expr& source, Expr* operand);
  Expr* member(const Expr& source, Expr* object, const Field& field);
  Expr* load(const Expr& source, Expr* place);
  /// Says which member of an optional's or a variant's unions is in use.
  struct Discriminant {
    std::function<Expr*()> value;
    int first;  // for the first member of the present union
  };
  Expr* copyOut(const Expr& source, const Type* sourceType, const std::function<Expr*()>& place,
                Discriminant discriminant = {});
  /// `copies` has one of each member of a union.
  Expr* chooseMember(const Expr& source, Expr& copies, const Discriminant& discriminant);

  // calls.cpp
  Expr* call(const Expr& source, Function& named, std::vector<Expr*> arguments, bool isVirtual);
  /// The object behind a pointer, after a test that fails the launch if there is none.
  Expr* unlessNull(Expr* object, Expr* failure);
  Expr* indirectCall(const Expr& source, std::vector<Expr*> operands);
  Expr* dispatch(const Expr& source, const std::vector<Function*>& targets, std::vector<Expr*> operands);
  /// An empty function whose parameters take these operands.
  Function* forwarder(const std::string& name, const std::vector<Expr*>& operands);
  std::vector<Expr*> parametersOf(const Function& function);
  /// Puts in temporaries the values that a switch must not copy. As in the Itanium ABI, the caller owns them,
  /// and the switch and the function that it chooses take them by reference.
  void materialise(std::vector<Expr*>& arguments);
  /// Makes the objects that recursion passes by reference those of a set, where their classes vary.
  void widenVarying(const Function& callee, std::vector<Expr*>& arguments);
  /// The shape of a parameter, which is a reference for such a temporary.
  const Type* parameterFor(const Type* declared, const Expr& argument);

  // sets.cpp
  /// A pointer or place as one of the mixed set of `type`, which is what the source says that it is or points
  /// to.
  Expr* widen(const Type* type, Expr* operand);
  Expr* toSet(Expr* pointer, Record& set);
  /// Null unless `holder` points to a set that has all the classes that `pointer` may lead to.
  Expr* intoSetOf(const Type& holder, Expr* pointer);
  Expr* fromSet(Expr* operand, const Type* object);
  Expr* callOnSet(const Expr& source, Function& named, std::vector<Expr*> arguments);
  Function* dispatcher(const Expr& source, Function& named, const std::vector<Expr*>& arguments);
  void fillDispatcher(const Expr& source, Function& dispatcher, Function& named);
  Expr* castSet(const Expr& source, Expr* operand);
  /// What `select` makes of whichever object `operand` leads to, given that it has this base.
  Expr* selectInSet(const Expr& source, Expr* operand, const Record& base,
                    const std::function<Expr*(Expr*)>& select);
  /// Classes that start with the same record.
  using Group = std::pair<Record*, std::vector<Record*>>;
  Expr* selectAmong(const Expr& source, Expr* operand, const std::string& name, std::vector<Group> groups,
                    const std::function<Expr*(Expr*)>& select);
  Expr* destroy(const Expr& source, Expr* object);
  struct Branch {
    std::vector<Record*> classes;
    Expr* result;
    Stmt* declaration = nullptr;  // that `result` needs
  };
  /// Gives `function` a body that switches on the class of its first parameter. Returns an error, or null.
  Expr* fillSwitch(const Expr& source, Function& function, const std::vector<Branch>& branches,
                   Expr* otherwise);

  const Type* undecided(const Type* source, const void* site) {
    return shapes_.undecided(source, {site, number_});
  }

  BindingRound& round_;
  Program& program_;
  Shapes& shapes_;
  Function& target_;
  std::size_t number_;
  Location statement_;  // the last that has one, for errors in code that the importer has made up
  std::unordered_map<const Variable*, Variable*> variables_;
  std::unordered_map<const Label*, Label*> labels_;
  std::unordered_map<const Variable*, Int> numbers_;  // the locals that keep a known value
  std::unordered_map<const Variable*, const Expr*> initializers_;
};

}  // namespace inlay
