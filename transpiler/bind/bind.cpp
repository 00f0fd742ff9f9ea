#include "bind/bind.hpp"

#include "analysis/call_graph.hpp"
#include "bind/binder.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr int kMostRounds = 1000;
constexpr int kDeepestNesting = 200;

/// One kernel for each variant that makes a difference to this entry point.
void addKernels(BindingRound& round, Function& entry, Kernels& kernels) {
  round.input.bodies.define(entry);
  const std::size_t first = kernels.size();
  std::set<std::vector<const Type*>> signatures;
  for (std::size_t i = 0; i < round.hosts.size(); ++i) {
    std::vector<const Type*> parameters;
    parameters.reserve(entry.parameters.size());
    for (const Variable* parameter : entry.parameters)
      parameters.push_back(round.shapes.resolve(round.hosts[i].ofParameter(entry, *parameter)));
    if (!signatures.insert(parameters).second) continue;
    Kernel& kernel = kernels.emplace_back();
    kernel.entry = &entry;
    kernel.variant = round.input.settings.variants[i].name;
    kernel.function = round.startKernel(entry, parameters);
    for (std::size_t position = 0; position < parameters.size(); ++position) {
      kernel.arguments.push_back({entry.parameters[position], kernel.function->parameters[position]});
    }
  }
  // The top-level bindings may leave to the variants what differs between them.
  const auto isUnbound = [&](const Function* function) { return round.usesUnbound.contains(function); };
  if (kernels.size() > first + 1 &&
      std::ranges::any_of(CallGraph({kernels[first].function}).functions(), isUnbound)) {
    kernels.erase(kernels.begin() + static_cast<std::ptrdiff_t>(first));
  }
}

Function* callingVirtually(Program& program, Function& method) {
  std::vector<Expr*> arguments;
  arguments.reserve(method.parameters.size());
  for (Variable* parameter : method.parameters)
    arguments.push_back(parameter->type->isReference() ? program.place(parameter) : program.value(parameter));
  Expr* call = program.call(&method, std::move(arguments), method.location);
  call->kind = ExprKind::VirtualCall;
  Function* caller = program.add(method);
  caller->problem = nullptr;  // a pure virtual function needs no body
  caller->body = {
      program.statement(call->type->is(TypeKind::Void) ? StmtKind::Expression : StmtKind::Return, call)};
  return caller;
}

void checkPaths(const std::vector<Variant>& variants, const std::vector<HostShapes>& hosts,
                Diagnostics& diagnostics) {
  std::map<std::string, std::vector<const Record*>> interfaces;
  std::vector<std::string> known;
  for (const HostShapes& host : hosts) {
    for (const auto& [path, interface] : host.paths())
      interfaces[known.emplace_back(path)].push_back(interface);
  }
  for (const Variant& variant : variants) {
    for (const auto& [path, binding] : variant.paths) {
      if (!interfaces.contains(path)) {
        diagnostics.error(binding.location,
                          "the path " + quote(path) + " leads to no interface" + suggestNearest(path, known),
                          "a path is an entry point, one of its parameters, and members of the classes that "
                          "those are bound to");
        continue;
      }
      const std::vector<const Record*>& met = interfaces[path];
      // Whether a callable fits is known only once it is used.
      if (std::ranges::any_of(
              met, [](const Record* interface) { return interface == nullptr || interface->isCallable; }))
        continue;
      const auto refuse = [&](const std::string& name) {
        diagnostics.error(binding.location,
                          quote(name) + " does not derive from " + quote(met[0]->displayName));
      };
      for (const Function* function : binding.functions) refuse(function->displayName);
      for (const Record* bound : binding.classes) {
        if (std::ranges::none_of(met,
                                 [&](const Record* interface) { return bound->derivesFrom(*interface); }))
          refuse(bound->displayName);
      }
    }
  }
}

/// The kernels, unless a discovery outdates them.
std::optional<BoundKernels> bindWith(Discoveries& discoveries, Program& program, const BindInput& input,
                                     const AddressedObjects& addressed, Diagnostics& diagnostics) {
  Shapes shapes(program, discoveries);
  BindingRound::Numbering numbering;
  const auto hostsIn = [&](Shapes& owner) {
    std::vector<HostShapes> hosts;
    hosts.reserve(input.settings.variants.size());
    for (const Variant& variant : input.settings.variants)
      hosts.emplace_back(program, input, owner, variant, addressed);
    return hosts;
  };
  std::vector<HostShapes> hosts = hostsIn(shapes);
  // Whether a variant changes a class shows only once that has its shape, so those are first made apart.
  Shapes apart(program, discoveries);
  std::vector<HostShapes> trials = hostsIn(apart);
  for (std::size_t i = 1; i < hosts.size(); ++i) {
    hosts[i].shareWith(hosts[0], [&, i](Record& source) {
      return apart.areAlike(trials[0].ofClass(source), trials[i].ofClass(source));
    });
  }
  for (int attempt = 0; attempt < kMostRounds; ++attempt) {
    BindingRound round(program, input, shapes, discoveries, numbering, hosts);
    Kernels kernels;
    for (Function* entry : input.entryPoints) addKernels(round, *entry, kernels);
    if (std::exchange(discoveries.hasGrown, false)) return std::nullopt;
    if (shapes.takeProgress()) continue;
    BoundKernels bound = round.finish(std::move(kernels));
    checkPaths(input.settings.variants, hosts, diagnostics);
    return bound;
  }
  throw InternalError("binding does not settle");
}

}  // namespace

std::size_t BindingRound::number(const Function& source, const std::vector<const Type*>& parameters,
                                 Shapes::Site site) {
  return numbering_.instances.try_emplace({&source, parameters, site}, numbering_.instances.size() + 1)
      .first->second;
}

bool BindingRound::mixIfWrapping(const Function& source, const std::vector<const Type*>& parameters) {
  // A few levels may still end, by a test that is constant for the wrapper.
  constexpr int kMostLevels = 3;
  if (nesting_[&source] < kMostLevels || source.kind == FunctionKind::Destructor) return false;
  int levels = 0;
  std::set<std::pair<std::size_t, const Record*>> wrapped;  // by position
  for (const Candidate& outer : candidates_[&source]) {
    decltype(wrapped) own;
    // If another argument differs, as the object does along a chain of single bindings, that may end it too.
    bool onlyGrows = true;
    for (std::size_t i = 0; i < parameters.size() && onlyGrows; ++i) {
      if (shapes.resolve(outer.parameters[i]) == shapes.resolve(parameters[i])) continue;
      const Record* interface = shapes.wrappedAs(parameters[i], outer.parameters[i]);
      onlyGrows = interface != nullptr;
      own.emplace(i, interface);
    }
    if (!onlyGrows || own.empty()) continue;
    ++levels;
    wrapped.merge(own);
  }
  if (levels < kMostLevels) return false;
  for (const auto& [position, interface] : wrapped) {
    shapes.mix(*interface);
    if (position != 0 || source.kind != FunctionKind::Method)
      discoveries.hasGrown |= discoveries.varying.insert(source.parameters[position]).second;
  }
  return discoveries.hasGrown;
}

void BindingRound::fill(Function& copy, Function& source, const std::vector<const Type*>& parameters,
                        std::size_t number) {
  if (instances_.size() > nesting_.size() + limits::kCopies) {
    throw LimitError(source.location, quote(source.displayName) + " and its callers need", limits::kCopies,
                     "copies, one for each combination of classes", "bind the interface to a closed set");
  }
  std::vector<Candidate>& candidates = candidates_[&source];
  const std::size_t own = candidates.size();
  candidates.push_back({parameters});
  ++nesting_[&source];
  BodyBinder(*this, copy, number).bindFunction(source, parameters);
  --nesting_[&source];
  if (!candidates[own].isRecursive) candidates.erase(candidates.begin() + static_cast<std::ptrdiff_t>(own));
}

Function* BindingRound::startKernel(Function& entry, const std::vector<const Type*>& parameters) {
  entry_ = &entry;
  candidates_.clear();
  switches_.clear();
  const Record* object = entry.isVirtual ? parameters[0]->element->record : nullptr;
  const bool isOverridden =
      object != nullptr && (object->is(RecordKind::Set) || object->isAbstract ||
                            input.bodies.overriders(*object, entry) != std::vector{&entry});
  Function* source = &entry;
  if (isOverridden) {
    Function*& caller = discoveries.dispatching[&entry];
    source = caller != nullptr ? caller : caller = callingVirtually(program, entry);
  }
  Function* copy = program.add(entry);
  fill(*copy, *source, parameters, number(*source, parameters));
  return copy;
}

std::vector<const Type*> BindingRound::shareInstance(const Function& source,
                                                     std::vector<const Type*> parameters) {
  for (Candidate& candidate : candidates_[&source]) {
    if (!shapes.tryMatch(candidate.parameters, parameters)) continue;
    candidate.isRecursive = true;
    return candidate.parameters;
  }
  return parameters;
}

std::vector<const Type*> BindingRound::shareSwitch(const Function& named,
                                                   std::vector<const Type*> parameters) {
  std::vector<std::vector<const Type*>>& known = switches_[&named];
  const auto match =
      std::ranges::find_if(known, [&](const auto& other) { return shapes.tryMatch(other, parameters); });
  if (match != known.end()) return *match;
  known.push_back(parameters);
  return parameters;
}

Function* BindingRound::instance(Function& source, const std::vector<const Type*>& parameters,
                                 Shapes::Site site) {
  const std::size_t own = number(source, parameters, nesting_[&source] == 0 ? site : Shapes::Site());
  Function*& copy = instances_[own];
  if (copy == nullptr && nesting_[&source] < kDeepestNesting && !mixIfWrapping(source, parameters))
    fill(*(copy = program.add(source)), source, parameters, own);
  return copy;
}

const Type* BindingRound::fixed(const Variable& parameter, Int value) {
  Variable*& constant = numbering_.arguments[{&parameter, value}];
  if (constant == nullptr) {
    const Type* type = program.qualified(parameter.type->withoutReference(), true);
    constant = program.add(Variable{.name = parameter.name,
                                    .type = type,
                                    .location = parameter.location,
                                    .storage = Storage::Constant,
                                    .value = program.literal(type, value)});
  }
  return program.intern({.kind = TypeKind::Fixed, .constant = constant});
}

Variable* BindingRound::sharedArray(Variable& source, std::size_t length) {
  Variable*& copy = globals_[{&source, length}];
  if (copy != nullptr) return copy;
  Type type = *source.type;
  if (length != 0) type.count = length;
  copy = program.add(source);
  copy->global = &source;
  copy->value = nullptr;
  copy->type = shapes.undecided(program.intern(type), {&source, 0});
  return copy;
}

Variable* BindingRound::global(Variable& source) {
  if (source.storage == Storage::Shared) return sharedArray(source, 0);
  Variable*& copy = globals_[{&source, 0}];
  if (copy != nullptr) return copy;
  copy = program.add(source);
  copy->global = &source;
  if (source.storage == Storage::Constant) {
    Function scratch;
    copy->value = BodyBinder(*this, scratch, 0).bind(*source.value);
    copy->type = shapes.adopt(source.type, copy->value->type);
    return copy;
  }
  copy->type = shapes.resolve(hosts.front().ofGlobal(source));
  if (std::ranges::any_of(
          hosts, [&](HostShapes& host) { return shapes.resolve(host.ofGlobal(source)) != copy->type; })) {
    copy->type = program.opaque(
        source.name, {{},
                      "the global " + quote(source.name) + " must have the same bindings in all variants",
                      {{{}, "a variant binds something that it leads to; pass it as an argument instead"}}});
  }
  return copy;
}

Expr* BindingRound::loadOf(Expr* place) {
  Expr*& load = numbering_.loads[place];
  if (load == nullptr) {
    load = place->is(ExprKind::Conditional)
               ? program.conditional(place->operand(0), loadOf(place->operand(1)), loadOf(place->operand(2)))
               : program.load(place);
  }
  return load;
}

void BindingRound::requireDestructors(const Type* shape) {
  Record* record = shape->withoutArrays()->record;
  if (record == nullptr || !destructors_.try_emplace(record).second) return;
  if (Function* written = record->writtenDestructor) {
    input.bodies.define(*written);
    Function* destructor = instance(*written, {program.referenceTo(program.typeOf(record))});
    if (destructor != nullptr && hasStatements(destructor->body)) destructors_[record] = destructor;
  }
  if (record->is(RecordKind::Union)) return;
  for (const Type* part : shapes.partsOf(*record)) requireDestructors(part);
}

BoundKernels BindingRound::finish(Kernels kernels) {
  for (const auto& [record, destructor] : destructors_) record->destructor = destructor;
  BoundKernels bound{std::move(kernels), {}, shapes.publish()};
  for (Kernel& kernel : bound.kernels)
    kernel.testedForNull =
        bound.membersUsed.emplace_back(memberUses.ofKernel(*kernel.function)).testedForNull;
  return bound;
}

BoundKernels bindKernels(Program& program, const BindInput& input, const AddressedObjects& addressed,
                         Diagnostics& diagnostics) {
  // It ends, since there is only so much to learn.
  for (Discoveries discoveries;;) {
    if (std::optional<BoundKernels> kernels = bindWith(discoveries, program, input, addressed, diagnostics))
      return std::move(*kernels);
  }
}

}  // namespace inlay
