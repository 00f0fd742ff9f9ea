#include "emit/cuda/expression_printer.hpp"

#include <map>

#include "emit/cuda/spell.hpp"
#include "ir/evaluate.hpp"
#include "ir/temporaries.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

std::size_t fieldsNamed(const Record& record, const std::string& name) {
  std::size_t count = std::ranges::count(record.fields, name, &Field::name);
  for (const Base& base : record.bases) count += fieldsNamed(*base.record, name);
  return count;
}

bool printsAsLvalue(const Expr& value) {
  if (value.is(ExprKind::Conditional))
    return printsAsLvalue(*value.operand(1)) && printsAsLvalue(*value.operand(2));
  return value.is(ExprKind::Load) || value.is(ExprKind::Intrinsic) ||
         (value.is(ExprKind::Comma) && printsAsLvalue(*value.operand(1)));
}

}  // namespace

ExpressionPrinter::ExpressionPrinter(PreambleNeeds& needs, const Overloads& overloads,
                                     const Function* function)
    : needs_(needs), overloads_(overloads) {
  if (function == nullptr) return;
  self_ = function->isMemberOperator() ? function->parameters[0] : function->self;
  if (self_ == nullptr) return;
  for (const Variable* parameter : function->parameters) locals_.insert(parameter->name);
  forEachStmt(function->body, [&](const Stmt* stmt) {
    if (stmt->variable != nullptr) locals_.insert(stmt->variable->name);
  });
}

ExpressionPrinter::Precedence ExpressionPrinter::precedenceOf(std::string_view symbol) {
  static const std::map<std::string_view, Precedence> kBinary = {
      {"||", kOr},       {"&&", kAnd},      {"|", kBitOr},    {"^", kBitXor},   {"&", kBitAnd},
      {"==", kEquality}, {"!=", kEquality}, {"<", kRelation}, {">", kRelation}, {"<=", kRelation},
      {">=", kRelation}, {"<<", kShift},    {">>", kShift},   {"+", kSum},      {"-", kSum},
      {"*", kProduct},   {"/", kProduct},   {"%", kProduct}};
  const auto found = kBinary.find(symbol);
  return found != kBinary.end() ? found->second : kAssignment;
}

std::string ExpressionPrinter::within(const Text& text, Precedence context) {
  return text.precedence < context ? "(" + text.text + ")" : text.text;
}

ExpressionPrinter::Text ExpressionPrinter::infix(std::string_view symbol, const Text& left,
                                                 const Text& right) {
  const Precedence own = precedenceOf(symbol);
  const auto side = [&](const Text& operand, Precedence least) {
    // Few readers know how these rank against each other.
    const bool mixesBits = (own == kShift || (own >= kBitOr && own <= kBitAnd)) && operand.precedence != own;
    const bool isChain = (own == kEquality || own == kRelation) && operand.precedence <= kRelation;
    if (mixesBits || isChain || (own == kOr && operand.precedence == kAnd)) least = kPrefix;
    return within(operand, least);
  };
  const auto tighter = static_cast<Precedence>(own + 1);
  const bool groupsRight = own == kAssignment;
  // nvcc takes `a.round < b` for the start of a template's arguments.
  const std::size_t name = left.text.find_last_of(".>") + 1;
  if (symbol == "<" && name != 0 && isReservedGlobally(left.text.substr(name)))
    return infix(symbol, {"(" + left.text + ")"}, right);
  return {side(left, groupsRight ? kPrefix : own) + " " + std::string(symbol) + " " +
              side(right, groupsRight ? own : tighter),
          own};
}

ExpressionPrinter::Text ExpressionPrinter::unary(const std::string& symbol, const Text& operand) {
  const bool wouldMerge = symbol != "*" && symbol != "!" && operand.text.starts_with(symbol.back());
  return {symbol + within(operand, wouldMerge ? kPostfix : kPrefix), kPrefix};
}

ExpressionPrinter::Text ExpressionPrinter::discarded(const Expr& expr) {
  if (expr.is(ExprKind::Fail)) return failure(expr);
  if (expr.isCast(CastKind::Convert) && expr.type->is(TypeKind::Void)) return discarded(*expr.operand());
  const bool acts = expr.type->is(TypeKind::Void) || expr.is(ExprKind::Assign) ||
                    expr.is(ExprKind::Increment) || expr.is(ExprKind::Call) || expr.is(ExprKind::Intrinsic) ||
                    expr.is(ExprKind::ConstructAt);
  if (expr.is(ExprKind::Comma))
    return {join({discarded(*expr.operand(0)).text, discarded(*expr.operand(1)).text}), kComma};
  return acts ? print(expr) : Text{"static_cast<void>(" + print(expr).text + ")"};
}

// A statement that starts with a cast such as `Bump(bump)` would be a declaration, if it can be read as one.
std::string ExpressionPrinter::statement(const Expr& expr) {
  std::string text = discarded(expr).text;
  for (const Expr* first = &expr; !first->operands.empty(); first = first->operand()) {
    const Type* type = first->operand()->type;
    if (text.starts_with(spell(type->unqualified != nullptr ? type->unqualified : type) + "("))
      return "(" + text + ")";
  }
  return text;
}

std::string ExpressionPrinter::condition(const Expr& expr) {
  const Expr& tested = expr.isCast(CastKind::Convert) && expr.isImplicit ? *expr.operand() : expr;
  // nvcc warns of an assignment where a comparison may have been meant.
  return tested.is(ExprKind::Load) && tested.operand()->is(ExprKind::Assign)
             ? "bool(" + print(tested).text + ")"
             : truth(expr).text;
}

std::string ExpressionPrinter::argument(const Expr& expr, const Type* type) {
  return within(type->isReference() ? bound(expr, type) : converted(expr, type), kAssignment);
}

std::string ExpressionPrinter::initializer(const Expr& expr, const Type* type) {
  if (expr.is(ExprKind::Uninitialized)) return type->withoutArrays()->isConst ? "{}" : "";
  if (expr.is(ExprKind::Aggregate) || expr.is(ExprKind::Zero))
    return (type->is(TypeKind::Array) ? " = " : "") + braces(expr);
  return expr.is(ExprKind::Construct) ? "{" + constructorArguments(expr) + "}" : " = " + argument(expr, type);
}

std::string ExpressionPrinter::memberInitializer(const Expr& expr, const Type* type) {
  if (expr.is(ExprKind::Aggregate) || expr.is(ExprKind::Zero)) return braces(expr);
  if (expr.is(ExprKind::String)) return "{" + print(expr).text + "}";
  return expr.is(ExprKind::Construct) ? "{" + constructorArguments(expr) + "}"
                                      : "(" + argument(expr, type) + ")";
}

std::string ExpressionPrinter::braces(const Expr& expr) {
  const Record* record = expr.type->record;
  if (expr.field != nullptr && record->setsLaterMembers) {
    const auto position = std::ranges::find(record->fields, expr.field) - record->fields.begin();
    return "{Overload<" + std::to_string(position) + ">{}, " + element(*expr.operand(), expr.field->type) +
           "}";
  }
  std::vector<std::string> elements;
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const Type* type = record == nullptr ? expr.type->element : expr.operand(i)->type;
    if (record != nullptr && i >= record->bases.size()) {
      const Field& field = expr.field != nullptr ? *expr.field : *record->fields[i - record->bases.size()];
      if (field.name.empty()) continue;
      type = field.type;
    }
    elements.push_back(element(*expr.operand(i), type));
  }
  while (!elements.empty() && elements.back() == "{}") elements.pop_back();
  return "{" + join(elements) + "}";
}

ExpressionPrinter::Text ExpressionPrinter::member(const Expr& expr) {
  const std::string& name = expr.field->name;
  const Expr* object = expr.operand();
  while (object->isCast(CastKind::ToBase) && fieldsNamed(*object->operand()->type->record, name) == 1)
    object = object->operand();
  if (object->variable != nullptr && object->variable == self_)
    return {locals_.contains(name) ? "this->" + name : name};
  if (object->is(ExprKind::Deref)) return {within(exact(*object->operand()), kPostfix) + "->" + name};
  return {within(print(*object), kPostfix) + "." + name};
}

std::string ExpressionPrinter::constructorArguments(const Expr& expr) {
  const Function& constructor = *expr.function;
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const Expr& operand = *expr.operand(i);
    const Type* type = constructor.parameters[i]->type;
    const bool mightMove =
        constructor.copiesObject && type->is(TypeKind::Reference) && isInTemporary(operand);
    arguments.push_back(within(mightMove ? lvalue(operand) : exactArgument(operand, type), kAssignment));
  }
  if (const auto tag = overloads_.tagType(constructor)) arguments.push_back(*tag + "{}");
  return join(arguments);
}

ExpressionPrinter::Text ExpressionPrinter::operatorCall(const Expr& expr) {
  const Function& callee = *expr.function;
  std::vector<Text> operands;
  operands.reserve(expr.operands.size());
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    // A member operator can be called on a temporary as it is.
    const bool isObject = i == 0 && callee.isMemberOperator() &&
                          !losesQualifiers(expr.operand()->type, callee.parameters[0]->type->element);
    operands.push_back(isObject ? print(*expr.operand())
                                : exactArgument(*expr.operand(i), callee.parameters[i]->type));
  }
  if (callee.isMemberOperator()) {
    const Type* object = callee.parameters[0]->type;
    if (overloads_.shadowed.contains(&callee) && !expr.operand()->type->isConst)
      operands[0] = {"static_cast<" + spell(object) + ">(" + operands[0].text + ")"};
    std::vector<std::string> arguments;
    for (std::size_t i = 1; i < operands.size(); ++i) arguments.push_back(within(operands[i], kAssignment));
    return {within(operands[0], kPostfix) + callee.symbol[0] + join(arguments) + callee.symbol[1]};
  }
  if (operands.size() == 1) return unary(callee.symbol, operands[0]);
  if (callee.symbol != "++" && callee.symbol != "--") return infix(callee.symbol, operands[0], operands[1]);
  if (constantValue(expr.operand(1)) == 0) return {within(operands[0], kPostfix) + callee.symbol};
  return {"operator" + callee.symbol + "(" + within(operands[0], kAssignment) + ", " +
          within(operands[1], kAssignment) + ")"};
}

ExpressionPrinter::Text ExpressionPrinter::call(const Expr& expr) {
  if (!expr.function->symbol.empty()) return operatorCall(expr);
  std::vector<std::string> arguments;
  arguments.reserve(expr.operands.size());
  for (std::size_t i = 0; i < expr.operands.size(); ++i)
    arguments.push_back(argument(*expr.operand(i), expr.function->parameters[i]->type));
  return {expr.function->name + "(" + join(arguments) + ")"};
}

ExpressionPrinter::Text ExpressionPrinter::intrinsic(const Expr& expr) {
  const Function& callee = *expr.function;
  std::string text = callee.intrinsic->text;
  std::ranges::move(identifiersIn(text), std::inserter(needs_.words, needs_.words.end()));
  if (!expr.text.empty()) text.replace(text.find('@'), 1, siteOf(expr));
  if (allocates(&expr)) text.replace(text.find('$'), 1, spell(expr.type->element));
  if (callee.intrinsic->kind == Intrinsic::Kind::Constant) {
    const bool isName =
        std::ranges::all_of(text, [](char c) { return isIdentifierCharacter(c) || c == '.' || c == ':'; });
    return {isName ? text : "(" + text + ")"};
  }
  if (callee.intrinsic->effect == Effect::Shuffle)
    return {text + "(" + lvalue(*expr.operand(0)).text + ", " + value(*expr.operand(1)) + ")"};
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const Expr& operand = *expr.operand(i);
    const bool isVariadic = i >= callee.parameters.size() ||
                            (callee.intrinsic->isBuiltin && callee.intrinsic->effect == Effect::Prints);
    const bool hasOneForm = callee.intrinsic->effect == Effect::Bytes;
    arguments.push_back(within(isVariadic   ? promoted(operand)
                               : hasOneForm ? converted(operand, operand.type)
                                            : exactArgument(operand, callee.parameters[i]->type),
                               kAssignment));
  }
  if (text.starts_with('.')) {  // a member function of the first
    text.insert(0, arguments.front());
    arguments.erase(arguments.begin());
  }
  return {text + "(" + join(arguments) + ")"};
}

std::string ExpressionPrinter::siteOf(const Expr& expr) {
  const std::string message = expr.location.brief() + ": " + expr.text;
  auto site = std::ranges::find(needs_.failures, message);
  if (site == needs_.failures.end()) site = needs_.failures.insert(site, message);
  return std::to_string(site - needs_.failures.begin() + 1);
}

ExpressionPrinter::Text ExpressionPrinter::failure(const Expr& expr) {
  needs_.words.insert("INLAY_FAIL");
  return {"INLAY_FAIL(" + siteOf(expr) + ")"};
}

ExpressionPrinter::Text ExpressionPrinter::print(const Expr& expr) {
  const auto operand = [&](std::size_t position = 0) -> const Expr& { return *expr.operand(position); };
  switch (expr.kind) {
    case ExprKind::Literal: return literal(expr);
    case ExprKind::String: return {stringLiteral(expr.text)};
    case ExprKind::Zero:
    case ExprKind::Uninitialized:
      if (expr.type->is(TypeKind::Void)) return {"void()"};
      if (expr.type->isScalar())
        return castTo(expr.type,
                      {expr.type->is(TypeKind::Pointer) || expr.type->is(TypeKind::Null) ? "nullptr" : "0"});
      [[fallthrough]];
    case ExprKind::Aggregate: return {spell(expr.type) + braces(expr)};
    case ExprKind::Variable:
      return expr.variable == self_ ? Text{"*this", kPrefix} : Text{expr.variable->name};
    case ExprKind::Member: return member(expr);
    case ExprKind::Index:
      return {within(exact(operand()), kPostfix) + "[" + within(offset(operand(1)), kAssignment) + "]"};
    case ExprKind::Deref: return unary("*", exact(operand()));
    case ExprKind::AddressOf:
      return operand().variable != nullptr && operand().variable == self_ ? Text{"this"}
                                                                          : unary("&", lvalue(operand()));
    case ExprKind::Load: return print(operand());
    case ExprKind::Temporary:
      return printsAsLvalue(operand()) ? castTo(expr.type, print(operand())) : exact(operand());
    case ExprKind::Unary:
      return unary(std::string(spelling(expr.op)),
                   expr.op == Operator::Not ? truth(operand()) : promoted(operand()));
    case ExprKind::Binary: return arithmetic(expr);
    case ExprKind::Logical: {
      const Text left = truth(operand(0));
      return infix(spelling(expr.op), left, truth(operand(1)));
    }
    case ExprKind::Comma: {
      const std::string first = discarded(operand(0)).text;
      return {first + ", " + within(exact(operand(1)), kAssignment), kComma};
    }
    case ExprKind::Conditional: {
      std::string text = within(truth(operand(0)), kOr);
      for (const std::size_t position : {1, 2}) {
        const Text branch = expr.isPlace ? lvalue(operand(position)) : exact(operand(position));
        text += (position == 1 ? " ? " : " : ") +
                within(branch, position == 2 && operand(2).is(ExprKind::Conditional) ? kAssignment : kOr);
      }
      return {text, kAssignment};
    }
    case ExprKind::Assign: return assignment(expr);
    case ExprKind::Increment:
      if (expr.isPlace) return unary(std::string(spelling(expr.op)), target(operand()));
      return {within(target(operand()), kPostfix) + std::string(spelling(expr.op))};
    case ExprKind::Cast: return cast(expr);
    case ExprKind::Call: return call(expr);
    case ExprKind::Construct: return {spell(expr.type) + "{" + constructorArguments(expr) + "}"};
    case ExprKind::Intrinsic: return intrinsic(expr);
    case ExprKind::ConstructAt: {
      needs_.placementNew = true;
      const std::string where = argument(operand(0), expr.type);
      return {
          "new (" + where + ") " + spell(operand(1).type) +
              (operand(1).is(ExprKind::Uninitialized) ? "" : memberInitializer(operand(1), operand(1).type)),
          kPrefix};
    }
    case ExprKind::Destroy:
      if (!needsDestruction(operand().type) || operand().type->record == nullptr)
        return {"static_cast<void>(" + print(operand()).text + ")"};
      return {within(print(operand()), kPostfix) + ".~" + operand().type->record->name + "()"};
    case ExprKind::Fail: {
      if (expr.type->is(TypeKind::Void)) return failure(expr);
      const std::string none =
          "*static_cast<" + spell(expr.type, expr.type->is(TypeKind::Array) ? "(*)" : "*") + ">(nullptr)";
      const Expr zero{.kind = ExprKind::Zero, .type = expr.type};
      return {failure(expr).text + ", " + (expr.isPlace ? none : print(zero).text), kComma};
    }
    default: throw InternalError("an expression that binding should have removed is being printed");
  }
}

}  // namespace inlay
