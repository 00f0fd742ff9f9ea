#include "ir/program.hpp"

#include <ranges>

#include "support/limits.hpp"

namespace inlay {

const Type* Program::intern(Type type) {
  type.unqualified = nullptr;
  const auto [entry, isNew] = types_.try_emplace(type, type);
  Type& interned = entry->second;
  if (isNew) {
    const bool isQualified = type.isConst || type.isVolatile;
    type.isConst = type.isVolatile = false;
    interned.unqualified = isQualified ? intern(type) : &interned;
  }
  return &interned;
}

const Type* Program::integerType(std::size_t bits, bool isSigned) {
  static const std::map<std::size_t, std::pair<const char*, const char*>> kNames = {
      {8, {"signed char", "unsigned char"}},
      {16, {"short", "unsigned short"}},
      {32, {"int", "unsigned"}},
      {64, {"long", "size_t"}},
      {128, {"__int128", "unsigned __int128"}}};
  const auto& [signedName, unsignedName] = kNames.at(bits);
  return intern({.kind = TypeKind::Integer,
                 .isSigned = isSigned,
                 .count = bits,
                 .name = isSigned ? signedName : unsignedName});
}

const Type* Program::opaque(std::string name, Diagnostic problem) {
  return intern({.kind = TypeKind::Opaque, .name = std::move(name), .problem = add(std::move(problem))});
}

const Type* Program::qualified(const Type* type, bool isConst, bool isVolatile) {
  if (type->is(TypeKind::Array)) return withElement(type, qualified(type->element, isConst, isVolatile));
  if (type->isReference() || (type->isConst == isConst && type->isVolatile == isVolatile)) return type;
  if (!isConst && !isVolatile && type->unqualified != nullptr) return type->unqualified;
  Type changed = *type;
  changed.isConst = isConst;
  changed.isVolatile = isVolatile;
  return intern(changed);
}

const Type* Program::qualifiedLike(const Type* type, const Type* model) {
  return qualified(type, model->withoutArrays()->isConst, model->withoutArrays()->isVolatile);
}

const Type* Program::withElement(const Type* type, const Type* element) {
  if (type->element == element) return type;
  Type changed = *type;
  changed.element = element;
  return intern(changed);
}

Expr* Program::node(ExprKind kind, const Type* type, std::vector<Expr*> operands, Location location) {
  if (location.file == nullptr && !operands.empty()) location = operands.front()->location;
  if (const auto& made = std::get<Pool<Expr>>(nodes_); made.size() > limits::kNodes) {
    const auto recent = made.latest() | std::views::reverse;
    const auto last = std::ranges::find_if(recent, &Location::inUserCode, &Expr::location);
    throw LimitError(last != recent.end() ? last->location : location, "transpiling this takes",
                     limits::kNodes, "nodes",
                     "divide the entry points or the variants between several runs, or use --inline=none");
  }
  return add(Expr{.kind = kind, .type = type, .operands = std::move(operands), .location = location});
}

Expr* Program::literal(const Type* type, Int value, Location location) {
  Expr* expr = node(ExprKind::Literal, type->unqualified, {}, location);
  expr->integer = value;
  expr->floating = static_cast<double>(value);
  return expr;
}

Expr* Program::error(const Type* type, bool isPlace, Diagnostic problem) {
  Expr* expr = node(ExprKind::Error, type, {}, problem.location);
  expr->isPlace = isPlace;
  expr->problem = add(std::move(problem));
  return expr;
}

Expr* Program::place(Variable* variable, Location location) {
  Expr* expr = node(ExprKind::Variable, variable->type->withoutReference(), {}, location);
  expr->variable = variable;
  expr->isPlace = true;
  return expr;
}

Expr* Program::load(Expr* place) { return node(ExprKind::Load, unqualified(place->type), {place}); }

const Type* Program::memberType(const Type* object, const Field& field) {
  return qualified(field.type, object->isConst && !field.isMutable,
                   field.type->withoutArrays()->isVolatile || object->isVolatile);
}

Expr* Program::member(Expr* object, Field* field) {
  Expr* expr = node(ExprKind::Member, memberType(object->type, *field), {object});
  expr->field = field;
  expr->isPlace = true;
  return expr;
}

Expr* Program::index(Expr* base, Expr* index) {
  if (base->isCast(CastKind::Decay)) base = base->operand();
  Expr* expr = node(ExprKind::Index, base->type->element ? base->type->element : base->type, {base, index});
  expr->isPlace = true;
  return expr;
}

Expr* Program::deref(Expr* pointer) {
  if (pointer->is(ExprKind::AddressOf)) return pointer->operand();
  Expr* expr =
      node(ExprKind::Deref, pointer->type->element ? pointer->type->element : pointer->type, {pointer});
  expr->isPlace = true;
  return expr;
}

Expr* Program::addressOf(Expr* place) {
  if (place->is(ExprKind::Deref)) return place->operand();
  return node(ExprKind::AddressOf, pointerTo(place->type), {place});
}

Expr* Program::temporary(Expr* value) {
  Expr* expr = node(ExprKind::Temporary, value->type, {value});
  expr->isPlace = true;
  return expr;
}

Expr* Program::cast(CastKind kind, Expr* operand, const Type* type, bool isImplicit) {
  Expr* expr = node(ExprKind::Cast, type, {operand});
  expr->cast = kind;
  expr->isImplicit = isImplicit;
  expr->isPlace =
      operand->isPlace && kind != CastKind::Convert && kind != CastKind::Decay && kind != CastKind::Bits;
  return expr;
}

Expr* Program::convert(Expr* operand, const Type* type) {
  type = type->unqualified;
  if (operand->type == type) return operand;
  if (!type->is(TypeKind::Pointer) || !isSimilar(type, operand->type))
    return cast(CastKind::Convert, operand, type);
  return losesQualifiers(operand->type->element, type->element) ? cast(CastKind::Qualify, operand, type)
                                                                : operand;
}

Expr* Program::binary(Operator op, Expr* left, Expr* right) {
  const bool isLogical = op == Operator::And || op == Operator::Or;
  const Type* type = left->type;
  if (isLogical || isComparison(op)) {
    type = boolType();
  } else if (right->type->is(TypeKind::Pointer)) {
    type = op == Operator::Subtract ? integerType(64, true) : right->type;
  }
  Expr* expr = node(isLogical ? ExprKind::Logical : ExprKind::Binary, type, {left, right});
  expr->op = op;
  return expr;
}

Expr* Program::negation(Expr* condition) {
  if (condition->is(ExprKind::Unary) && condition->op == Operator::Not) return condition->operand();
  if (condition->is(ExprKind::Binary) && isComparison(condition->op)) {
    static const std::map<Operator, Operator> kOpposites = {
        {Operator::Less, Operator::GreaterEqual}, {Operator::GreaterEqual, Operator::Less},
        {Operator::Greater, Operator::LessEqual}, {Operator::LessEqual, Operator::Greater},
        {Operator::Equal, Operator::NotEqual},    {Operator::NotEqual, Operator::Equal}};
    const bool mayBeNan = condition->operand()->type->is(TypeKind::Floating);
    if (!mayBeNan) return binary(kOpposites.at(condition->op), condition->operand(0), condition->operand(1));
  }
  Expr* expr = node(ExprKind::Unary, boolType(), {condition});
  expr->op = Operator::Not;
  return expr;
}

Expr* Program::comma(Expr* first, Expr* second) {
  Expr* expr = node(ExprKind::Comma, second->type, {first, second});
  expr->isPlace = second->isPlace;
  return expr;
}

Expr* Program::conditional(Expr* condition, Expr* ifTrue, Expr* ifFalse) {
  const bool secondDecides = losesQualifiers(ifFalse->type, ifTrue->type);
  Expr* expr =
      node(ExprKind::Conditional, secondDecides ? ifFalse->type : ifTrue->type, {condition, ifTrue, ifFalse});
  expr->isPlace = ifTrue->isPlace;
  return expr;
}

Expr* Program::assign(Expr* target, Expr* value, Operator op) {
  Expr* expr = node(ExprKind::Assign, target->type, {target, value});
  expr->op = op;
  expr->isPlace = true;
  return expr;
}

Expr* Program::increment(Expr* target) {
  Expr* expr = node(ExprKind::Increment, target->type, {target});
  expr->op = Operator::PreIncrement;
  expr->isPlace = true;
  return expr;
}

Expr* Program::call(Function* function, std::vector<Expr*> arguments, Location location) {
  ExprKind kind = function->kind == FunctionKind::Constructor ? ExprKind::Construct : ExprKind::Call;
  if (function->intrinsic) kind = ExprKind::Intrinsic;
  const Type* result = function->result;
  Expr* expr = node(kind, result->isReference() ? result->element : result->unqualified, std::move(arguments),
                    location);
  expr->function = function;
  expr->isPlace = result->isReference();
  return expr;
}

Expr* Program::failure(std::string why, Location location) {
  Expr* expr = node(ExprKind::Fail, voidType(), {}, location);
  expr->text = std::move(why);
  return expr;
}

Expr* Program::builtinConstant(std::string text, const Type* type, Effect effect) {
  Function* function = nativeFunction("constant", type);
  function->intrinsic = {Intrinsic::Kind::Constant, std::move(text), effect, true};
  return call(function, {});
}

Variable* Program::incidental(std::string name, const Type* type, Location location) {
  return add(Variable{
      .name = std::move(name), .type = type, .location = location, .inlineDepth = 1, .isIncidental = true});
}

Variable* Program::parameter(std::string name, const Type* type) {
  return add(Variable{.name = std::move(name), .type = type, .storage = Storage::Parameter});
}

Stmt* Program::statement(StmtKind kind, Expr* expr, Block body) {
  return add(Stmt{
      .kind = kind, .location = expr ? expr->location : Location{}, .expr = expr, .body = std::move(body)});
}

Stmt* Program::declare(Variable* variable, Expr* initializer) {
  if (initializer == nullptr) initializer = node(ExprKind::Uninitialized, unqualified(variable->type), {});
  Stmt* stmt = statement(StmtKind::Declare, initializer);
  stmt->variable = variable;
  return stmt;
}

Stmt* Program::branch(Expr* condition, Block ifTrue, Block ifFalse) {
  Stmt* stmt = statement(StmtKind::If, condition, std::move(ifTrue));
  stmt->orElse = std::move(ifFalse);
  return stmt;
}

Stmt* Program::labelled(StmtKind kind, Label* label) { return add(Stmt{.kind = kind, .label = label}); }

Stmt* Program::comment(std::string text) {
  return add(Stmt{.kind = StmtKind::Comment, .text = std::move(text)});
}

Function* Program::nativeFunction(std::string name, const Type* result, Location location) {
  auto* function = create<Function>();
  function->name = function->displayName = std::move(name);
  function->location = location;
  function->result = result;
  function->isDefined = function->isNative = true;
  return function;
}

Record* Program::record(const std::string& name,
                        const std::vector<std::pair<std::string, const Type*>>& members) {
  auto* record = create<Record>();
  record->name = record->displayName = name;
  record->isComplete = true;
  for (const auto& [memberName, memberType] : members) addField(*record, memberName, memberType);
  return record;
}

const Type* Program::wrapped(const Type* array) {
  Record* wrapper = record("Items", {{"items", array}});
  wrapper->nameHint = std::to_string(array->count);
  const Record* element = array->withoutArrays()->record;
  wrapper->hasTrivialCopy = element == nullptr || element->hasTrivialCopy;
  return typeOf(wrapper);
}

Field* Program::addField(Record& record, std::string name, const Type* type) {
  Field* field = record.fields.emplace_back(create<Field>());
  field->name = std::move(name);
  field->type = type;
  field->parent = &record;
  return field;
}

}  // namespace inlay
