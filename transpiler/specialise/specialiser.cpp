#include "specialise/specialiser.hpp"

#include "inline/tidy.hpp"
#include "inline/unread_variables.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

using enum Known::Kind;

// A ray tracer's materials may call back into its scene. A longer cycle of objects goes on as data.
constexpr std::size_t kLongestCycle = 6;
constexpr std::size_t kMostCallsBack = 16;

// Each level of a recursion may add a local that points to its caller's.
constexpr std::size_t kLongestChainOfLocals = 3;

constexpr std::size_t kMostCopiedBytes = 32768;  // half of constant memory

bool readsTag(Function& function) {
  return anyExpr(function.body, [](const Expr* expr) { return expr->isCast(CastKind::TagOf); });
}

/// It is a flag, or chooses a case.
bool decides(const Function& function, const Variable* parameter) {
  const Type* type = parameter->type->withoutReference();
  return type->is(TypeKind::Bool) || type->is(TypeKind::Enum) || type->is(TypeKind::Selector) ||
         anyStmt(function.body, [&](const Stmt* stmt) {
           return stmt->is(StmtKind::Switch) && mentions(stmt->expr, parameter);
         });
}

void addStatements(const Block& block, Block& all) {
  for (Stmt* stmt : block) {
    if (stmt->is(StmtKind::Scope)) addStatements(stmt->body, all);
    if (!stmt->is(StmtKind::Scope) && !isComment(stmt)) all.push_back(stmt);
  }
}

/// The function to which it only passes on its parameters, as a switch does once the class is known.
Function* forwardsTo(const Function& function) {
  Block code;
  addStatements(function.body, code);
  if (code.size() == 2 && code[1]->is(StmtKind::Return) && code[1]->expr == nullptr) code.pop_back();
  const bool isOneCall =
      code.size() == 1 && (code[0]->is(StmtKind::Return) || code[0]->is(StmtKind::Expression));
  const Expr* call = isOneCall ? code[0]->expr : nullptr;
  if (call == nullptr || !call->is(ExprKind::Call) || call->function->result != function.result)
    return nullptr;
  const auto passes = [](const Expr* argument, const Variable* parameter) {
    return (argument->is(ExprKind::Load) ? argument->operand() : argument)->variable == parameter;
  };
  return std::ranges::equal(call->operands, function.parameters, passes) &&
                 std::ranges::equal(call->function->parameters, function.parameters, {}, &Variable::type,
                                    &Variable::type)
             ? call->function
             : nullptr;
}

void dropUnusedParameters(Instance& instance) {
  Function& function = *instance.function;
  auto parameter = function.parameters.begin();
  for (auto&& isTaken : instance.takes) {
    if (!isTaken) continue;
    isTaken = !isSimple((*parameter)->type) || mentions(function.body, *parameter);
    parameter = isTaken ? parameter + 1 : function.parameters.erase(parameter);
  }
}

}  // namespace

Specialiser::Specialiser(Program& program, const LiveGraph& graph, Knowledge& knowledge, GraphReader& reader,
                         ValueTable& table, Function& kernel, std::size_t mostObjects)
    : program(program),
      knowledge(knowledge),
      reader(reader),
      table(table),
      budget(graph, reader, mostObjects),
      kernel_(kernel),
      calls_({&kernel}),
      addresses_(calls_),
      readingTags_(calls_.reaching(readsTag)),
      reachingCycles_(
          calls_.reaching([&](const Function& function) { return calls_.isRecursive(&function); })) {}

const TrackedVariables& Specialiser::trackedIn(Function& function) {
  const auto [entry, isNew] = tracked_.try_emplace(&function);
  if (isNew) entry->second = findTrackedVariables(function, addresses_);
  return entry->second;
}

bool Specialiser::leadsToObject(Known value) const {
  return knowledge.anyLeaf(value, [](Known leaf) { return leaf.is(At); });
}

bool Specialiser::onlyReads(const Function& callee, std::size_t position, bool isLoaded) const {
  const Exposure exposure = addresses_.ofTarget(callee.parameters[position]);
  return !exposure.mayChange() && (isLoaded || !exposure.isReturned);
}

// A frame may keep the reference, and then takes it for an address in global memory.
bool Specialiser::mayGetCopy(const Function& callee, std::size_t position, bool isLoaded) const {
  const Exposure exposure = addresses_.ofTarget(callee.parameters[position]);
  return onlyReads(callee, position, isLoaded) && !exposure.isObserved && !exposure.isTagged &&
         !reachingCycles_.contains(&callee);
}

bool Specialiser::mayCallBack(const Key& key) {
  const auto known = instances_.find(key);
  const std::optional<std::size_t> depth = known != instances_.end() ? known->second.depth : std::nullopt;
  return !depth || *depth + 1 == depth_ ||
         (depth_ - *depth <= kLongestCycle && ++callsBack_ <= kMostCallsBack);
}

std::vector<Known> Specialiser::keyFor(const Function& callee, std::vector<Known> arguments) {
  if (table.bytesOfCopies() > kMostCopiedBytes) budget.exhaust();
  if (budget.isOverdrawn()) return std::vector<Known>(arguments.size());
  const bool isRecursive = calls_.isRecursive(&callee);
  const auto admitted = [&](Known leaf, const Field* /*field*/) {
    const std::optional<Targets> targets = knowledge.targetsOf(leaf);
    const auto fits = [&](const Target& target) {
      return target.isGroup || (!budget.isSpent() && (!isRecursive || budget.admits(target.index)));
    };
    return !targets || std::ranges::all_of(targets->places, fits) ? leaf : knowledge.widened(leaf);
  };
  for (Known& argument : arguments) {
    if (isRecursive) argument = knowledge.shortened(argument, kLongestChainOfLocals);
    argument = knowledge.transformed(argument, admitted);
  }

  // Numbers would copy a recursive function for each level, and others for no gain.
  const auto dropNumbers = [&] {
    const bool isForObject =
        std::ranges::any_of(arguments, [&](Known value) { return leadsToObject(value); });
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Variable* parameter = callee.parameters[i];
      const bool isWithObject = leadsToObject(arguments[i]);
      arguments[i] = knowledge.transformed(arguments[i], [&](Known leaf, const Field* field) {
        if (!leaf.is(Number)) return leaf;
        const Type* type = field != nullptr ? field->type : parameter->type->withoutReference();
        const bool isSize = field != nullptr && field->parent->is(RecordKind::Span) && isWithObject;
        const bool isKept =
            !isWholeNumber(type) || isSize ||
            (!isRecursive && !budget.isSpent() && (isForObject || decides(callee, parameter)));
        return isKept ? leaf : Known();
      });
    }
  };
  dropNumbers();
  if (!isRecursive || std::ranges::none_of(arguments, [&](Known value) { return leadsToObject(value); }) ||
      mayCallBack({&callee, arguments}))
    return arguments;
  for (Known& argument : arguments) argument = knowledge.widened(argument);
  dropNumbers();
  return arguments;
}

std::optional<std::size_t> Specialiser::positionToSplit(const Function& callee,
                                                        const std::vector<Known>& key) const {
  if (!(calls_.isRecursive(&callee) || callee.isDispatcher) ||
      !std::ranges::all_of(callee.parameters, isSimple, &Variable::type))
    return std::nullopt;
  for (std::size_t i = 0; i < key.size(); ++i) {
    const std::optional<Targets> targets = key[i].is(Among) ? knowledge.targetsOf(key[i]) : std::nullopt;
    if (targets && !targets->hasGroups()) return i;
  }
  return std::nullopt;
}

void Specialiser::describe(Function& copy, const Function& source, Known subject, const Type* type) {
  copy.name = table.nameOf(subject, type) + "_" + source.name;
  copy.comment.insert(copy.comment.begin(), "For " + table.pathOf(subject));
  copy.parent = nullptr;
  copy.isNative |= std::exchange(copy.isDispatcher, false);  // the case that is left has a comment of its own
  copy.hint = InlineHint::Always;
}

void Specialiser::fill(Instance& instance, Function& source, const std::vector<Known>& key) {
  Function& copy = *(instance.function = program.add(source));
  for (const Known argument : key) instance.takes.push_back(!argument.isExact());
  if (std::ranges::any_of(key, &Known::isExact)) copy.symbol.clear();
  const auto subject = std::ranges::find(key, At, &Known::kind);
  const bool hasSubject = subject != key.end() && &source != &kernel_;
  if (hasSubject) describe(copy, source, *subject, source.parameters[subject - key.begin()]->type->element);

  instance.depth = depth_++;
  summaries_.assumeWorst(copy);
  BodySpecialiser body(*this, source, hasSubject ? *subject : Known());
  body.declareParameters(copy, key);
  const std::optional<std::size_t> position = positionToSplit(source, key);
  const Known result = position ? body.writeSplit(copy, key, *position) : body.writeBody(copy);
  --depth_;
  if (hasSubject && body.isBranching()) budget.noteBranching();
  instance.depth.reset();
  instance.result = result.is(Holding) ? Known() : result;

  dropUnreadVariables(program, copy.body);
  const bool isFree = !instance.isCalledEarly && &source != &kernel_;
  if (isFree && copy.symbol.empty()) dropUnusedParameters(instance);
  if (Function* callee = isFree && source.isDispatcher ? forwardsTo(copy) : nullptr)
    return void(instance.function = callee);
  tidy(program, summaries_, copy);
  // A call that tidying has dropped may have been the last reader.
  if (dropUnreadVariables(program, copy.body)) tidy(program, summaries_, copy);
  leavesPointers_ |= anyExpr(copy.body, [](const Expr* expr) {
    return expr->variable != nullptr && expr->variable->storage == Storage::Uploaded &&
           expr->type->is(TypeKind::Pointer);
  });
}

Instance& Specialiser::instanceFor(Function& callee, const std::vector<Known>& key) {
  const auto [entry, isNew] = instances_.try_emplace({&callee, key});
  Instance& instance = entry->second;
  if (!isNew) {
    instance.isCalledEarly |= instance.depth.has_value();
  } else if (std::ranges::all_of(key, [](Known value) { return value.is(Nothing); }) &&
             !readingTags_.contains(&callee)) {
    instance = {&callee, std::vector<bool>(key.size(), true)};
  } else {
    fill(instance, callee, key);
  }
  return instance;
}

Function* Specialiser::specialiseKernel(const std::vector<Known>& arguments) {
  Instance instance;
  fill(instance, kernel_, arguments);
  return instance.function;
}

}  // namespace inlay
