#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include "ir/tree.hpp"

namespace inlay {

/// Nodes never move, and those that are made together lie together, which a walk of a large tree needs.
template <class Node>
class Pool {
 public:
  template <class... Model>
  Node* add(Model&&... model) {
    if (size_++ % kChunk == 0) chunks_.emplace_back().reserve(kChunk);
    return &chunks_.back().emplace_back(std::forward<Model>(model)...);
  }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::vector<Node>& latest() const { return chunks_.back(); }

 private:
  static constexpr std::size_t kChunk = 512;
  std::vector<std::vector<Node>> chunks_;
  std::size_t size_ = 0;
};

/// Owns all nodes, and builds the common ones.
class Program {
 public:
  template <class Node>
  Node* create() {
    return std::get<Pool<Node>>(nodes_).add();
  }
  template <class Node>
  Node* add(Node node) {
    return std::get<Pool<Node>>(nodes_).add(std::move(node));
  }

  const Type* intern(Type type);
  const Type* voidType() { return intern({.kind = TypeKind::Void, .name = "void"}); }
  const Type* boolType() { return intern({.kind = TypeKind::Bool, .count = 8, .name = "bool"}); }
  const Type* nullType() { return intern({.kind = TypeKind::Null, .name = "decltype(nullptr)"}); }
  const Type* integerType(std::size_t bits, bool isSigned);
  const Type* floatingType(std::size_t bits) {
    return intern({.kind = TypeKind::Floating,
                   .isSigned = true,
                   .count = bits,
                   .name = bits == 32 ? "float" : "double"});
  }
  const Type* intType() { return integerType(32, true); }
  const Type* sizeType() { return integerType(64, false); }
  const Type* pointerTo(const Type* type) { return intern({.kind = TypeKind::Pointer, .element = type}); }
  const Type* referenceTo(const Type* type) { return intern({.kind = TypeKind::Reference, .element = type}); }
  const Type* arrayOf(const Type* element, std::size_t count) {
    return intern({.kind = TypeKind::Array, .element = element, .count = count});
  }
  const Type* typeOf(Record* record) { return intern({.kind = TypeKind::Record, .record = record}); }
  const Type* opaque(std::string name, Diagnostic problem);
  /// `type` with these qualifiers and no others. Those of an array are on its elements.
  const Type* qualified(const Type* type, bool isConst, bool isVolatile = false);
  const Type* qualifiedLike(const Type* type, const Type* model);
  const Type* unqualified(const Type* type) { return qualified(type, false); }
  const Type* memberType(const Type* object, const Field& field);
  const Type* withElement(const Type* type, const Type* element);

  Expr* node(ExprKind kind, const Type* type, std::vector<Expr*> operands, Location location = {});
  Expr* literal(const Type* type, Int value, Location location = {});
  Expr* number(Int value) { return literal(intType(), value); }
  Expr* zero(const Type* type) { return node(ExprKind::Zero, unqualified(type), {}); }
  Expr* boolean(bool value) { return literal(boolType(), value ? 1 : 0); }
  Expr* error(const Type* type, bool isPlace, Diagnostic problem);
  Expr* place(Variable* variable, Location location = {});
  Expr* value(Variable* variable, Location location = {}) { return load(place(variable, location)); }
  Expr* load(Expr* place);
  Expr* member(Expr* object, Field* field);
  Expr* index(Expr* base, Expr* index);
  Expr* deref(Expr* pointer);
  Expr* addressOf(Expr* place);
  Expr* temporary(Expr* value);
  Expr* cast(CastKind kind, Expr* operand, const Type* type, bool isImplicit = true);
  /// `operand` converted to `type`, unless it has that type.
  Expr* convert(Expr* operand, const Type* type);
  Expr* binary(Operator op, Expr* left, Expr* right);
  Expr* negation(Expr* condition);
  Expr* comma(Expr* first, Expr* second);
  Expr* conditional(Expr* condition, Expr* ifTrue, Expr* ifFalse);
  Expr* assign(Expr* target, Expr* value, Operator op = Operator::None);
  Expr* increment(Expr* target);
  Expr* call(Function* function, std::vector<Expr*> arguments, Location location = {});
  Expr* failure(std::string why, Location location);
  /// The value of an expression that CUDA, or the top of the .cu, defines.
  Expr* builtinConstant(std::string text, const Type* type, Effect effect);
  Expr* nothing() { return node(ExprKind::Zero, voidType(), {}); }

  Variable* incidental(std::string name, const Type* type, Location location = {});
  Variable* parameter(std::string name, const Type* type);
  Stmt* statement(StmtKind kind, Expr* expr = nullptr, Block body = {});
  Stmt* evaluate(Expr* expr) { return statement(StmtKind::Expression, expr); }
  Stmt* store(Expr* target, Expr* value) { return evaluate(assign(target, value)); }
  /// Without `initializer` the variable stays uninitialised.
  Stmt* declare(Variable* variable, Expr* initializer = nullptr);
  Stmt* scope(Block body) { return statement(StmtKind::Scope, nullptr, std::move(body)); }
  Stmt* branch(Expr* condition, Block ifTrue, Block ifFalse = {});
  Stmt* labelled(StmtKind kind, Label* label);
  Stmt* comment(std::string text);
  /// A function of inlay's own making, which every mode inlines.
  Function* nativeFunction(std::string name, const Type* result, Location location = {});
  /// A struct of inlay's own making.
  Record* record(const std::string& name,
                 const std::vector<std::pair<std::string, const Type*>>& members = {});
  /// A new struct round an array, which unlike that can be assigned and returned.
  const Type* wrapped(const Type* array);
  Field* addField(Record& record, std::string name, const Type* type);

 private:
  std::tuple<Pool<Expr>, Pool<Stmt>, Pool<Variable>, Pool<Label>, Pool<Function>, Pool<Record>, Pool<Field>,
             Pool<Enum>, Pool<Diagnostic>, Pool<SourceFile>, Pool<Inlining>>
      nodes_;
  std::map<Type, Type> types_;
};

}  // namespace inlay
