// Sends each call to the copy for its arguments.
#include "inline/unread_variables.hpp"
#include "ir/clone.hpp"
#include "ir/walk.hpp"
#include "specialise/specialiser.hpp"

namespace inlay {
namespace {

using enum Known::Kind;

constexpr std::size_t kLargestGetter = 4;      // in nodes
constexpr std::size_t kLargestRepeated = 100;  // likewise, of an argument that each side of a choice gets

bool isAllFloating(const Type* type) {
  type = type->withoutArrays();
  const std::function<bool(const Record*)> holdsOnlyThose = [&](const Record* record) {
    const auto isFloating = [](const Field* field) {
      return field->isFloatingBits || isAllFloating(field->type);
    };
    return std::ranges::all_of(record->fields, isFloating) &&
           std::ranges::all_of(record->bases, holdsOnlyThose, &Base::record);
  };
  return type->record != nullptr ? isPlain(type) && holdsOnlyThose(type->record)
                                 : type->is(TypeKind::Floating);
}

/// What a function returns that has no parameters left, if that is all it does and it is short.
const Expr* getterValue(const Function& function) {
  const Block* body = &function.body;
  while (body->size() == 1 && body->front()->is(StmtKind::Scope)) body = &body->front()->body;
  const Expr* value =
      body->size() == 1 && body->front()->is(StmtKind::Return) ? body->front()->expr : nullptr;
  return function.parameters.empty() && value != nullptr && isSimple(value->type) &&
                 sizeOf(value) <= kLargestGetter
             ? value
             : nullptr;
}

}  // namespace

void BodySpecialiser::noteTouched(Known value) {
  knowledge_.transformed(value, [&](Known leaf, const Field* /*field*/) {
    if (leaf.is(At)) touched_.push_back(leaf);
    return leaf;
  });
}

// Otherwise arithmetic on vectors would be copied for each object.
void BodySpecialiser::passCopy(Residual& argument, const Expr& source) {
  const Known value = reader_.read(argument.known, source.type);
  Expr* copy = value.is(Number) && isWholeNumber(source.type)
                   ? program_.temporary(program_.literal(source.type, value.number))
               : isAllFloating(source.type) ? owner_.table.copyOf(argument.known, source.type, source)
                                            : nullptr;
  if (copy != nullptr) argument = {copy, knowledge_.holding(value), effectsOf(argument)};
}

Residual BodySpecialiser::call(const Expr& source, bool isLoaded) {
  const Function& callee = *source.function;
  if (callee.self != nullptr) return rebuilt(source, evaluateOperands(source));
  const std::size_t earlierStores = stores_;
  std::vector<Residual> arguments = evaluateOperands(source);
  const bool keepsLocals = stores_ == earlierStores;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Residual& argument = arguments[i];
    noteTouched(argument.known);
    if (!source.operand(i)->isPlace) continue;
    if (argument.known.is(Holding) && !(keepsLocals && owner_.onlyReads(callee, i, isLoaded)))
      argument.known = {};
    if (argument.known.is(At) && source.operand(i)->type->isConst && owner_.mayGetCopy(callee, i, isLoaded))
      passCopy(argument, *source.operand(i));
  }
  Residual result = callWith(source, std::move(arguments));
  if (isLoaded && result.code != nullptr) result.code->regions = {};
  return result;
}

Residual BodySpecialiser::callWith(const Expr& source, std::vector<Residual> arguments) {
  Function& callee = *source.function;
  std::vector<Known> key;
  std::ranges::transform(arguments, std::back_inserter(key), &Residual::known);
  key = owner_.keyFor(callee, std::move(key));

  // `(c ? a : b)->f(x)` is `c ? a->f(x) : b->f(x)`, which needs no pointer.
  const auto mayRepeat = [&](const Residual& argument) {
    return effectsOf(argument) == nullptr && sizeOf(argument.code) <= kLargestRepeated;
  };
  const std::optional<std::size_t> position = owner_.positionToSplit(callee, key);
  if (position && arguments[*position].choice != nullptr && std::ranges::all_of(arguments, mayRepeat)) {
    isBranching_ = true;
    const Choice& choice = *arguments[*position].choice;
    const auto side = [&](const Residual& object) {
      std::vector<Residual> own = arguments;
      for (Residual& argument : own) argument.code = clone(program_, argument.code);
      own[*position] = object;
      return callWith(source, std::move(own));
    };
    const Residual ifTrue = side(choice.ifTrue);
    const Residual ifFalse = side(choice.ifFalse);
    return {program_.conditional(clone(program_, choice.condition), codeOf(ifTrue, source),
                                 codeOf(ifFalse, source)),
            knowledge_.join(ifTrue.known, ifFalse.known)};
  }

  isBranching_ |= state_.tests != 0 && owner_.isRecursive(callee);
  const Instance& instance = owner_.instanceFor(callee, key);
  Residual result{.known = instance.result};
  std::vector<Expr*> passed;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (instance.takes[i]) {
      passed.push_back(codeOf(arguments[i], *source.operand(i)));
    } else {
      result.effect = inOrder(result.effect, effectsOf(arguments[i]));
    }
  }
  if (const Expr* value =
          instance.depth || instance.function == &callee ? nullptr : getterValue(*instance.function)) {
    Expr* own = clone(program_, value);
    if (!result.known.isExact() || inlay::effectsOf(program_, own) != nullptr) result.code = own;
    return result;
  }
  result.code = program_.add(source);
  result.code->function = instance.function;
  result.code->operands = std::move(passed);
  result.code->runsRightToLeft &= result.code->operands.size() == source.operands.size();
  return result;
}

Known BodySpecialiser::writeSplit(Function& copy, const std::vector<Known>& key, std::size_t position) {
  std::vector<Expr*> parameters;
  parameters.reserve(source_.parameters.size());
  for (Variable* parameter : source_.parameters)
    parameters.push_back(parameter->type->isReference() ? program_.place(parameter)
                                                        : program_.value(parameter));
  const Expr& again = *program_.call(&source_, parameters, source_.location);
  const Expr& chosen =
      *(parameters[position]->isPlace ? program_.addressOf(parameters[position]) : parameters[position]);

  const Targets targets = knowledge_.targetsOf(key[position]).value_or(Targets());
  std::vector<Known> objects(targets.mayBeNull ? 1 : 0, Known::of(0));
  for (const Target& target : targets.places)
    objects.push_back(Known::at(target.index, target.offset, target.tag));
  for (const Known& object : objects) {
    std::vector<Residual> arguments = evaluateOperands(again);
    for (std::size_t i = 0; i < key.size(); ++i) arguments[i].known = i == position ? object : key[i];
    arguments[position].code = nullptr;
    const Residual result = callWith(again, std::move(arguments));
    result_ = result_ ? knowledge_.join(*result_, result.known) : result.known;
    Block code = {program_.statement(StmtKind::Return, codeOf(result, again))};
    if (again.type->is(TypeKind::Void))
      code.insert(code.begin(), program_.evaluate(std::exchange(code[0]->expr, nullptr)));
    if (&object != &objects.back())
      code = {program_.branch(
          program_.binary(Operator::Equal, codeOf(chosen), codeOf({.known = object}, chosen)), code)};
    append(copy.body, code);
  }
  return result_.value_or(Known());
}

}  // namespace inlay
