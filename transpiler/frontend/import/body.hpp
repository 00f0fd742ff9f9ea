#pragma once

#include <functional>
#include <unordered_map>

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// The temporary that an initialiser makes before it does anything else, if it is that simple.
const clang::Expr* leadingTemporary(const clang::Expr* source);

/// Runs `body` with `i` from `first` up to `count`.
Stmt* forEachIndex(Program& program, Variable* i, std::size_t first, Expr* count, Expr* body);

/// Such as "a computed goto", in the words of the language.
std::string describeUnsupported(const clang::Stmt* code);

/// Of a compound assignment, the operator that it applies.
Operator binaryOperator(clang::BinaryOperatorKind kind);

/// Imports the body of one function. What it cannot import becomes an Error node.
class BodyImporter {
 public:
  BodyImporter(Importer& importer, Function& function)
      : importer_(importer), program_(importer.program), context_(importer.context()), function_(function) {}

  void importBody(const clang::FunctionDecl* definition);
  Expr* expr(const clang::Expr* source);

 private:
  using Arguments = llvm::ArrayRef<const clang::Expr*>;

  using Aliases = std::unordered_map<const void*, const Expr*>;

  struct Reduction {
    Operator join;
    int identity;  // of a comparison, only its sign
  };

  /// The parallel form of a loop that OpenMP shares out.
  struct Offer {
    Stmt* site = nullptr;  // a Scope with the serial form
    Location location;
    Block code = {};
    std::string obstacle = {};             // to using it, if there is one
    std::vector<Variable*> stale = {};     // it does not leave in them what the serial form does
    std::vector<Variable*> replaced = {};  // of those, the team's scratch space
  };

  /// What to do about such a loop, which depends on the loop that it is in.
  enum class SharedLoops : std::uint8_t { Wanted, InSerialForm, InParallelForm };

  // statements.cpp
  void statement(const clang::Stmt* source, Block& out);
  Block block(const clang::Stmt* source);
  void compound(const clang::CompoundStmt* source, Block& out);
  void comments(clang::SourceLocation after, clang::SourceLocation before, bool followsStatement, Block& out);
  void declaration(const clang::VarDecl* decl, Block& out);
  void branch(const clang::IfStmt* source, Block& out);
  Stmt* loop(const clang::DeclStmt* conditionVariable, const clang::Expr* condition, const clang::Stmt* body);
  void forLoop(const clang::ForStmt* source, Block& out);
  void rangeLoop(const clang::CXXForRangeStmt* source, Block& out);
  void returnStatement(const clang::ReturnStmt* source, Block& out);
  void callLambdaWithoutObject(const clang::CXXMethodDecl* invoker);
  Label* label(const clang::LabelDecl* decl);
  Stmt* refuse(const clang::Stmt* source, std::string text, const std::string& advice = "");

  // failures.cpp
  /// Leaves out of a block the statements that only lead to a failure.
  void skipWaysToFailure(const clang::CompoundStmt* source);
  /// False unless the statement is one of those, or the failure itself.
  bool addFailure(const clang::Stmt* source, Block& out);
  /// Like `expr`, but all of it is a Fail if it can only end in one.
  Expr* failureOr(const clang::Expr* source);
  Expr* failure(const Ending& ending, const clang::Expr* source);

  // ignored.cpp
  /// Whether its outermost operation is left out, if the result is not used.
  bool isIgnoredUse(const clang::Expr* value) const;
  /// Also looks into the branches of a choice, and the operands of a comma.
  bool endsInIgnoredUse(const clang::Expr* value) const;
  /// Whether the local is an array of char that is only passed to what is left out, as to snprintf and a log.
  bool dropTextBuffer(const clang::VarDecl* local);
  /// Whether the local gets its value from what is ignored. The error then waits for a use that is not left
  /// out.
  bool postponeIgnoredValue(const clang::VarDecl* local, const Expr* value);
  Expr* neededThoughIgnored(const clang::Expr* source, const std::string& name);
  /// Each is null if the call does no such thing.
  Expr* refuseDroppedWrite(const clang::Expr* call);
  Expr* refuseIgnoredArgument(const clang::FunctionDecl* callee, Arguments arguments,
                              const clang::Expr* source);
  void markDroppedLock(Block& out);
  /// Like `expr`, where the value is not used.
  Expr* discarded(const clang::Expr* source);
  /// What is left to do of code whose purpose is ignored.
  Expr* sideEffectsOf(const clang::Stmt* source);
  /// Null unless it is `?:`, `&&` or `||`.
  Expr* effectsOfChoice(const clang::Expr* source,
                        llvm::function_ref<Expr*(const clang::Expr*)> effectsOfBranch);
  /// An `if` that only guards what is left out needs no condition, which may well test the same things.
  Stmt* withoutIdleTest(Stmt* branch, const clang::IfStmt* source);

  // statics.cpp
  Expr* staticLocal(const clang::VarDecl* decl, const clang::Expr* source);

  // openmp.cpp
  llvm::ArrayRef<Directive> directivesOf(const clang::Stmt* source) const;
  void directed(const clang::Stmt* source, Block& out);
  std::optional<std::string> objectionTo(const Directive& directive, const clang::Stmt* source) const;
  void followClauses(const Directive& directive, const clang::Stmt* source, Block& before, Block& after);
  /// What a variable or a member that a clause lists stands for by now.
  Expr* privatized(const clang::ValueDecl* decl, const clang::Expr* use);
  /// Declares what it stands for from now on. Null if that cannot be made.
  Stmt* privateCopy(const clang::ValueDecl* decl, bool isCopied, const clang::Expr* use);
  void restoreAliases(const clang::Stmt* code, const Aliases& outer);
  /// Nothing unless it is a number, and the operator one of OpenMP's own.
  static std::optional<Reduction> reductionOf(const clang::ValueDecl* decl, const std::string& op);
  Expr* identityOf(Reduction reduction, const Type* type);
  Stmt* join(Reduction reduction, Expr* total, Expr* part);

  // shared_loops.cpp
  class LoopSharer;
  /// Adds to `offers_`.
  void offerSharedLoop(const clang::Stmt* source);
  /// Once the function is whole.
  void acceptOffers();

  // expressions.cpp
  Expr* importExpr(const clang::Expr* source, const Type* type);
  /// Why the device cannot have this object, or what it points to.
  Diagnostic lackOf(const clang::Expr* object, const Type& opaque);
  Expr* literal(const clang::Expr* source, const Type* type);
  Expr* evaluated(const clang::Expr* source);
  Expr* reference(const clang::ValueDecl* decl, const clang::Expr* source);
  Expr* globalReference(const clang::VarDecl* decl, const clang::Expr* source);
  Expr* member(const clang::MemberExpr* source);
  Expr* memberOf(Expr* object, const clang::FieldDecl* decl, const clang::Expr* source);
  Expr* self();
  Expr* objectOf(const clang::Expr* source, bool isArrow);
  Expr* after(const clang::Expr* discarded, Expr* value);
  Expr* asPlace(Expr* value) { return value->isPlace ? value : program_.temporary(value); }
  Expr* asValue(Expr* place);
  Expr* error(const clang::Expr* source, Diagnostic problem);
  Expr* error(const clang::Expr* source, std::string text, const std::string& advice = "");
  void checkSameForHost(const clang::Decl* decl);
  Expr* checkLongDouble(clang::QualType type, Location location);
  /// Null unless it converts a constant `long double` to another type.
  Expr* narrowedConstant(const clang::Expr* source);
  // NOLINTNEXTLINE(readability-make-member-function-const): it adds to the unit's files
  Location locate(const clang::Expr* source) { return importer_.unit->locate(source->getExprLoc()); }

  // operators.cpp
  Expr* unary(const clang::UnaryOperator* source, const Type* type);
  Expr* binary(const clang::BinaryOperator* source, const Type* type);
  Expr* complexBinary(const clang::BinaryOperator* source);
  Expr* threeWay(const clang::BinaryOperator* source, const Type* type);
  Expr* conditional(const clang::AbstractConditionalOperator* source, const Type* type);
  Expr* wrapping(Expr* arithmetic);
  Expr* unfusedProduct(const clang::BinaryOperator* source, Expr* left, Expr* right);
  Expr* comparison(const clang::CXXRewrittenBinaryOperator* source);

  // halves.cpp
  /// Null unless it computes with or converts a _Float16.
  Expr* halfOperation(const clang::Expr* source);
  Expr* updateHalf(const clang::Expr* target, Operator op, Expr* operand, bool yieldsOld,
                   const clang::Expr* source);
  Expr* widened(Expr* value, const clang::Expr* source);
  Expr* narrowed(Expr* value, clang::QualType to, const clang::Expr* source);

  // casts.cpp
  Expr* conversion(const clang::CastExpr* source, const Type* type);
  Expr* hierarchyCast(const clang::CastExpr* source, Expr* operand);

  // initializers.cpp
  Expr* constructorInitializer(const clang::CXXConstructorDecl* definition);
  Expr* construct(const clang::CXXConstructExpr* source, clang::QualType type);
  Expr* callConstructor(const clang::CXXConstructorDecl* constructor, clang::CXXConstructionKind kind,
                        bool zeroesFirst, std::vector<Expr*> arguments, const clang::Expr* source);
  Expr* inheritedConstruct(const clang::CXXInheritedCtorInitExpr* source);
  Expr* list(const clang::Expr* source, Arguments elements, const clang::Expr* filler,
             const clang::FieldDecl* unionMember);
  Expr* listWithDefaults(const clang::Expr* source, Arguments elements);
  Expr* initializer(const Field* field, const clang::Expr* source);
  Expr* closure(const clang::LambdaExpr* source, const Type* type);
  Expr* arrayCopy(const clang::ArrayInitLoopExpr* source, const Type* type);
  Expr* temporary(const clang::MaterializeTemporaryExpr* source);
  Expr* blank(const Type* type, bool isZeroed = false);

  // allocations.cpp
  /// It is the global operator new or delete, and is not replaced.
  bool usesHeap(const clang::FunctionDecl* function);
  /// Null unless it is one of those, or a function like malloc by this name.
  Expr* heapCall(const clang::CallExpr* source, const clang::FunctionDecl* callee, llvm::StringRef name);
  Expr* newObject(const clang::CXXNewExpr* source);
  Expr* newArray(const clang::CXXNewExpr* source, const Type* element);
  Expr* callAllocator(const clang::CXXNewExpr* source, Expr* count);
  Expr* deleteObject(const clang::CXXDeleteExpr* source);
  /// False unless it is an array of variable length that the heap can hold.
  bool declareVariableArray(const clang::VarDecl* decl, Block& out);
  /// The first element's address and the count, or nulls unless it names one.
  std::pair<Expr*, Expr*> variableArrayIn(const clang::Expr* source);
  /// Null unless it takes the address or the size of one.
  Expr* useOfVariableArray(const clang::Expr* source);

  // calls.cpp
  Expr* call(const clang::CallExpr* source);
  Expr* callWith(const clang::CallExpr* source, const clang::FunctionDecl* callee, Arguments arguments);
  Expr* indirectCall(const clang::CallExpr* source);
  Expr* directCall(Function* callee, std::vector<Expr*> arguments, const clang::Expr* source);
  std::vector<Expr*> exprs(Arguments sources);
  /// Only an intrinsic can get at what stands for `...`.
  std::size_t argumentsTaken(const clang::FunctionDecl* callee, Arguments arguments);
  /// Makes a call with the first `taken` arguments, and keeps the side effects of the rest.
  Expr* pass(Arguments arguments, std::size_t taken, const clang::Expr* source,
             llvm::function_ref<Expr*(std::vector<Expr*>)> makeCall);

  // builtins.cpp and containers.cpp: each returns null for what is not its business
  Expr* builtinCall(const clang::CallExpr* source, const clang::FunctionDecl* callee);
  Expr* memoryCall(const clang::CallExpr* source, llvm::StringRef name);
  Expr* libraryMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method, Expr* object,
                      Arguments arguments);
  Expr* spanMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method, Expr* object,
                   Arguments arguments);
  Expr* callTarget(const clang::CallExpr* source, Expr* function, Arguments arguments);
  Expr* pointerIn(const clang::Expr* from, clang::QualType parameter, const Type* type,
                  const clang::Expr* source);
  Expr* sharedArray(const clang::VarDecl* decl);
  Expr* libraryConstruct(const clang::CXXConstructExpr* source);
  Expr* spanConstruct(const clang::CXXConstructExpr* source);
  Expr* pointerFrom(const clang::Expr* source, clang::QualType wanted);
  Expr* callBuiltin(const std::string& name, llvm::ArrayRef<clang::QualType> types,
                    std::vector<Expr*> arguments, const clang::Expr* source);

  // concurrency.cpp
  Expr* atomic(const clang::AtomicExpr* source);
  Expr* atomicCall(const std::string& name, const clang::Expr* pointer, Arguments values, Expr* order,
                   const clang::Expr* source);
  /// Null for what is not its business.
  Expr* concurrencyCall(const clang::CallExpr* source, const clang::FunctionDecl* callee);
  Expr* calledOnce(Expr* flag, const clang::Expr* source);

  // owners.cpp
  /// The template takes `first` and then the types of the parameters of `original`.
  Expr* callOwnerBuiltin(const std::string& name, clang::QualType first, const clang::FunctionDecl* original,
                         std::vector<Expr*> operands, Arguments arguments, const clang::Expr* source);
  Expr* makeFunction(const clang::CXXMethodDecl* member, Arguments arguments, const clang::Expr* source);
  Expr* ownerConstruct(const clang::CXXConstructExpr* source, clang::QualType owner);
  /// Null if it only looks at the pointer.
  Expr* ownerMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method, clang::QualType owner,
                    Expr* object, Arguments arguments);

  // vectors.cpp
  /// The class of builtins/ that a span or a vector imports as.
  clang::QualType deviceRange(clang::QualType range);
  /// Null if there is none.
  Expr* vectorMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method, Expr* object,
                     Arguments arguments);
  Expr* vectorConstruct(const clang::CXXConstructExpr* source);
  /// With the default, copy or move constructor of `own`.
  Expr* constructLike(const clang::CXXConstructExpr* source, clang::QualType own);

  // fixed_containers.cpp
  /// Null unless its elements are a local array, which this declares.
  Expr* fixedContainer(const clang::VarDecl* decl, Block& out);

  // node_containers.cpp
  Expr* nodeContainerMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method, Expr* object,
                            Arguments arguments);
  Expr* nodeContainerConstruct(const clang::CXXConstructExpr* source);
  Expr* keyedCall(const std::string& name, const clang::CXXMethodDecl* member, std::vector<Expr*> operands,
                  const clang::Expr* source);
  Expr* refuseChange(const clang::Expr* source, const clang::CXXMethodDecl* member);
  /// Null unless it is an operation or an algorithm that looks inside such an iterator.
  Expr* nodeIteratorCall(const clang::CallExpr* source, const clang::FunctionDecl* callee);
  Expr* iteratorOperation(const clang::CallExpr* source, Expr* first, Arguments arguments);
  Expr* bitOperation(const clang::CallExpr* source, Expr* reference, Arguments arguments);
  /// A vector<bool> yields a value or a proxy where other containers yield a place.
  Expr* asElement(Expr* place, const clang::Expr* source);

  Importer& importer_;
  Program& program_;
  clang::ASTContext& context_;
  Function& function_;
  const clang::FunctionDecl* definition_ = nullptr;
  Variable* self_ = nullptr;
  std::unordered_map<const clang::ValueDecl*, Variable*> locals_;
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures_;
  clang::FieldDecl* capturedThis_ = nullptr;
  /// Declarations and opaque values that stand for an expression, which each use copies.
  Aliases aliases_;
  std::unordered_map<const clang::LabelDecl*, Label*> labels_;
  std::set<const clang::ValueDecl*> refused_;  // locals whose type has been reported
  std::map<const clang::ValueDecl*, Diagnostic> withoutValue_;
  std::set<const clang::ValueDecl*> textBuffers_;
  std::vector<std::size_t> arrayIndices_;
  /// While a local's initialiser is imported: where the temporaries that it keeps alive are declared.
  Block* extended_ = nullptr;
  const clang::Expr* leadingTemporary_ = nullptr;
  std::vector<const clang::Stmt*> directed_;  // whose directives are in effect, outermost first
  std::vector<Offer> offers_;
  SharedLoops sharedLoops_ = SharedLoops::Wanted;
  /// The statements on the way to a failure, as null, and that failure under the last.
  std::unordered_map<const clang::Stmt*, Expr*> failures_;
  Block prologue_;  // declares the static locals that are in use, and `stack_`
  bool hasDroppedLock_ = false;
  Variable* stack_ = nullptr;  // owns what alloca gives
  std::unordered_map<const clang::ValueDecl*, std::pair<Variable*, Variable*>>
      variableArrays_;  // their elements and counts
  std::size_t expressions_ = 0;
  bool zeroesFirst_ = false;
};

}  // namespace inlay::frontend
