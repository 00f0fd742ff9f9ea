#include "check/conflicts.hpp"

#include <ranges>

#include "analysis/call_graph.hpp"
#include "analysis/separation.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr std::size_t kMostProofs = 4000;  // for one loop

/// An access, with where it may be.
struct Located {
  const Access* access;
  std::optional<std::vector<Footprint>> footprints;
};

/// An array, or a member of its elements that no access joins with others, which a loop writes.
struct Part {
  const Object* whole;
  std::vector<const Located*> accesses;
  std::vector<Proviso> provisos = {};
  std::vector<std::pair<const Located*, const Located*>> unproved = {};  // the first writes
  std::vector<const Located*> meeting = {};                              // those that are in such a pair
  bool isAtomic = false;
};

/// Up to the first function that is not inlay's own, in which the loop is written.
bool isDeclaredIndependent(const ParallelLoop& loop) {
  if (loop.stmt == nullptr || loop.hasCriticalSection) return false;
  const Context* context = loop.context;
  while (!context->function->isIndependent && context->function->isNative && context->caller != nullptr)
    context = context->caller;
  return context->function->isIndependent;
}

Location usersLocation(Location location, const Context* context) {
  for (; !location.inUserCode() && context != nullptr; context = context->caller) {
    if (context->call.file != nullptr) location = context->call;
  }
  return location;
}

bool isInDestructor(const Context* context) {
  return context != nullptr &&
         (context->function->kind == FunctionKind::Destructor || isInDestructor(context->caller));
}

/// Reads commute, and the user who makes an operation atomic accepts any order of it.
bool commute(const Touch& one, const Touch& other) {
  const auto isMild = [](const Touch& touch) { return !touch.writes() || touch.kind == Touch::Kind::Atomic; };
  return isMild(one) && isMild(other);
}

/// The most bytes that each use of it covers whole.
std::size_t grainOf(const Access& access) {
  const Expr* place = access.touch.place;
  while (place->isCast(CastKind::Reinterpret) && !place->isPlace && place->type->element->is(TypeKind::Void))
    place = place->operand();
  for (const Object* part = access.object; part->field != nullptr; part = part->parent) {
    if (part->field->parent->packing != 0) return 1;
  }
  const Type* type = targetTypeOf(*place);
  return type == nullptr || type->is(TypeKind::Void) ? 1 : std::min<std::size_t>(layoutOf(type).alignment, 8);
}

bool areUpdatesOfOneKind(const std::vector<const Located*>& accesses) {
  return std::ranges::all_of(accesses, [&](const Located* located) {
    const std::optional<Update>& first = accesses[0]->access->update;
    const std::optional<Update>& update = located->access->update;
    return update && first && update->combination == first->combination &&
           !isInDestructor(located->access->context) &&
           update->place->type->unqualified == first->place->type->unqualified;
  });
}

/// An update through a pointer to either of two parts is atomic for both, or for neither.
void reconcile(std::vector<Part>& parts) {
  const auto isSame = [](const Located* one, const Located* other) {
    return one->access->context == other->access->context &&
           one->access->touch.expr == other->access->touch.expr;
  };
  for (const Part& checked : parts) {
    for (Part& part : parts) {
      if (checked.isAtomic || !part.isAtomic ||
          std::ranges::find_first_of(part.accesses, checked.meeting, isSame) == part.accesses.end())
        continue;
      part.isAtomic = false;
      return reconcile(parts);
    }
  }
}

/// It is one kernel, whose only effect is to store what it does not read.
bool onlyStores(const Kernel& kernel, const Trace& trace) {
  bool found = !kernel.hasPhases();
  CallGraph({kernel.function}).forEachExpr([&](const Expr* expr) {
    found &=
        !expr->is(ExprKind::Intrinsic) || (expr->function->intrinsic->isPure() && touchesOf(*expr).empty());
  });
  for (const ParallelLoop& loop : trace.loops()) {
    for (const Access& access : loop.accesses)
      found &= access.touch.kind == Touch::Kind::Store || !trace.isWritten(*access.object);
  }
  return found;
}

/// One loop's accesses, and the proofs about them.
class LoopProver {
 public:
  LoopProver(Algebra& algebra, const ParallelLoop& loop, std::function<bool(const Object&)> isCheckable,
             const HostAccesses& host)
      : loop(loop),
        separation(algebra, loop, std::move(isCheckable),
                   [&host](const Object& object) {
                     return object.pointer != nullptr && host.of(*object.pointer).isAssigned;
                   }),
        algebra_(algebra) {
    for (const Access& access : loop.accesses) {
      if (!byRoot_.contains(&access.object->root())) roots.push_back(&access.object->root());
      byRoot_[&access.object->root()].push_back(&access);
    }
  }

  [[nodiscard]] bool writes(const Object* root) const {
    const auto found = byRoot_.find(root);
    return found != byRoot_.end() &&
           std::ranges::any_of(found->second, [](const Access* access) { return access->touch.writes(); });
  }

  const std::vector<Located>& accessesTo(const Object* root) {
    const auto [entry, isNew] = located_.try_emplace(root);
    for (const Access* access : isNew ? byRoot_[root] : std::vector<const Access*>())
      entry->second.push_back({access, separation.footprintsOf(*access)});
    return entry->second;
  }

  /// Adds to `provisos` what it takes, if it succeeds.
  bool areApart(const Located& one, const Located& other, std::vector<Proviso>& provisos) {
    if (commute(one.access->touch, other.access->touch) || storeTheSame(*one.access, *other.access))
      return true;
    if (!one.footprints || !other.footprints) return false;
    std::vector<Proviso> needed;
    for (const Footprint& first : *one.footprints) {
      for (const Footprint& second : *other.footprints) {
        const std::optional<Proviso>& proviso = prove(first, second);
        if (!proviso) return false;
        if (!proviso->isEmpty()) needed.push_back(*proviso);
      }
    }
    std::ranges::move(needed, std::back_inserter(provisos));
    return true;
  }

  std::vector<Part> partsOf(const Object* root) {
    const std::vector<Located>& accesses = accessesTo(root);
    std::vector<Part> parts;
    for (const Located& located : accesses) {
      const Object* whole = &located.access->object->extent();
      for (const Located& other : accesses) {
        if (whole->isPartOf(other.access->object->extent())) whole = &other.access->object->extent();
      }
      const auto known = std::ranges::find(parts, whole, &Part::whole);
      (known != parts.end() ? *known : parts.emplace_back(Part{whole, {}})).accesses.push_back(&located);
    }
    std::erase_if(parts, [](const Part& part) {
      return std::ranges::none_of(part.accesses,
                                  [](const Located* located) { return located->access->touch.writes(); });
    });
    for (Part& part : parts) proveApart(part);
    return parts;
  }

  bool certainlyConflict(const Located& one, const Located& other) {
    const auto isSingle = [](const Located& located) {
      return located.footprints && located.footprints->size() == 1 &&
             located.access->touch.kind != Touch::Kind::Atomic;
    };
    // A store of what is there already does no harm.
    const bool changes =
        one.access->touch.kind == Touch::Kind::Change || algebra_.varies(algebra_.of(one.access->stored));
    return isSingle(one) && isSingle(other) && changes &&
           separation.certainlyMeet(one.footprints->front(), other.footprints->front());
  }

  const ParallelLoop& loop;
  Separation separation;
  std::vector<const Object*> roots;

 private:
  void proveApart(Part& part) {
    for (const Located* one : part.accesses) {
      for (const Located* other :
           one->access->touch.writes() ? part.accesses : std::vector<const Located*>()) {
        if (!one->access->object->overlaps(*other->access->object) || areApart(*one, *other, part.provisos))
          continue;
        part.unproved.emplace_back(one, other);
        part.meeting.insert(part.meeting.end(), {one, other});
      }
    }
    if (std::ranges::any_of(part.provisos, &Proviso::isUnlikely) && areUpdatesOfOneKind(part.accesses)) {
      part.unproved = {{part.accesses[0], part.accesses[0]}};
      part.meeting = part.accesses;
    }
    part.isAtomic = !part.unproved.empty() && std::ranges::all_of(part.unproved, [](const auto& pair) {
      return areUpdatesOfOneKind({pair.first, pair.second});
    });
  }

  bool storeTheSame(const Access& one, const Access& other) {
    const auto isStore = [](const Access& access) {
      return access.touch.kind == Touch::Kind::Store && access.stored != nullptr &&
             !access.object->extent().isPunned;
    };
    return isStore(one) && isStore(other) && one.object == other.object &&
           algebra_.of(one.stored) == algebra_.of(other.stored) && !algebra_.varies(algebra_.of(one.stored));
  }

  /// Only the distance matters, so unrolled code needs few proofs.
  const std::optional<Proviso>& prove(Footprint one, Footprint other) {
    const Int start = one.address.constantTerm();
    for (Footprint* footprint : {&one, &other}) footprint->address = footprint->address - start;
    const auto [entry, isNew] = proofs_.try_emplace({one, other});
    if (isNew && proofs_.size() <= kMostProofs) entry->second = separation.prove(one, other);
    return entry->second;
  }

  Algebra& algebra_;
  std::map<const Object*, std::vector<const Access*>> byRoot_;
  std::map<const Object*, std::vector<Located>> located_;
  std::map<std::pair<Footprint, Footprint>, std::optional<Proviso>> proofs_;
};

class ConflictPlanner {
 public:
  ConflictPlanner(const Kernel& kernel, Trace& trace, Diagnostics& diagnostics)
      : kernel_(kernel), algebra_(trace), diagnostics_(diagnostics) {
    plan_.accesses = kernel.accesses;
    plan_.independence.isRepeatable = onlyStores(kernel, trace);
    for (const ParallelLoop& loop : trace.loops()) {
      const bool writes = std::ranges::any_of(loop.accesses, &Touch::writes, &Access::touch);
      if (writes && isDeclaredIndependent(loop)) explain(loop, "declared independent, and not checked");
      if (writes && !isDeclaredIndependent(loop))
        loops_.emplace_back(
            algebra_, loop, [this](const Object& object) { return isCheckable(object); }, kernel.accesses);
    }
  }

  ConflictPlan run() && {
    for (std::size_t i = 0; i < loops_.size(); ++i) {
      LoopProver& prover = loops_[i];
      const std::uint64_t bit = std::uint64_t{1} << (i % 64);
      if (prover.loop.isReduction) plan_.independence.unordered |= bit;
      for (const Access& access : prover.loop.accesses) {
        glue::LoopUse& use = useOf(access.object->root());
        (access.touch.writes() ? use.membersWritten : use.membersRead) |= membersOf(*access.object);
      }
      std::vector<Part> parts;
      for (const Object* root : prover.roots) {
        (prover.writes(root) ? useOf(*root).writtenIn : useOf(*root).readIn) |= bit;
        if (!prover.writes(root)) continue;
        if (useOf(*root).number == 0) useOf(*root).number = ++written_;
        std::ranges::move(prover.partsOf(root), std::back_inserter(parts));
      }
      reconcile(parts);
      for (const Part& part : parts) planPart(prover, part);
    }
    plan_.independence.isRepeatable &= plan_.independence.grain != 0;
    findPatterns();
    return std::move(plan_);
  }

 private:
  glue::LoopUse& useOf(const Object& root) {
    return root.argument != nullptr ? accessOf(plan_.accesses, root).use : usesOfLocals_[&root];
  }

  /// As bits of a LoopUse. They only serve what a launch converts.
  static std::uint64_t membersOf(const Object& object) {
    const Object* member = &object.extent();
    if (const Type* whole = object.root().type(); whole != nullptr && whole->isArithmetic()) return 0;
    if (member->parent == nullptr) return ~std::uint64_t{0};
    while (member->parent->parent != nullptr) member = member->parent;
    return std::uint64_t{1} << (member->field->hostBitOffset / 32 + member->field->parent->origin->hostSize) %
                                   64;
  }

  /// A launch can read it from the kernel's parameters.
  bool isCheckable(const Object& number) const {
    const auto isByValue = [&](const Argument& argument) {
      const Type* type = argument.parameter->type->withoutReference();
      return !kernel_.accesses.of(argument).needsAddress && isSimple(type) && !type->is(TypeKind::Array);
    };
    std::size_t bytes = 0;
    for (const Argument& argument : kernel_.arguments) {
      bytes +=
          isByValue(argument) ? layoutOf(argument.parameter->type->withoutReference()).size : sizeof(void*);
      if (&argument == number.argument) return isByValue(argument) && bytes <= kParameterBytes;
    }
    return false;
  }

  void explain(const ParallelLoop& loop, const std::string& reason) {
    const std::string line = usersLocation({}, loop.context).brief() + ": " + reason;
    if (std::ranges::count(plan_.independence.reasons, line) == 0) plan_.independence.reasons.push_back(line);
  }

  /// Returns it in words.
  std::string require(const Proviso& proviso) {
    std::vector<std::string> needs;
    for (const Transfer* pointer : proviso.distinct) {
      HostAccess& access = plan_.accesses[*pointer];
      if (pointer->form != Transfer::Form::Set) {
        access.use.isDistinct = true;
      } else if (access.distinct == 0) {
        access.distinct = ++lists_;
      }
      needs.push_back("no memory comes twice in " + quote(pointer->path));
    }
    std::ranges::sort(needs);
    for (const Polynomial& margin : proviso.margins) {
      plan_.independence.margins.insert(margin);
      noteNumbers(margin);
    }
    if (proviso.condition.contains({})) return join(needs, " and ");
    plan_.independence.conditions.insert(proviso.condition);
    for (const Polynomial& value : proviso.condition | std::views::join) noteNumbers(value);
    needs.push_back(
        spell(proviso.condition, [&](auto symbol) { return plan_.independence.numbers.at(symbol).name; }));
    return join(needs, " and ");
  }

  void noteNumbers(const Polynomial& value) {
    for (const Polynomial::Symbol symbol : value.symbols()) {
      const Object* part = algebra_[symbol].value->places[0];
      ArgumentNumber number{part->argument->source, {}, ""};
      for (; part->field != nullptr; part = part->parent) {
        number.path.insert(number.path.begin(), part->field->origin);
        number.name.insert(0, "." + part->field->name);
      }
      number.name.insert(0, number.source->name);
      plan_.independence.numbers[symbol] = std::move(number);
    }
  }

  void makeAtomic(const ParallelLoop& loop, const Part& part) {
    const auto mayLeadElsewhere = [](const Located* located) {
      return located->access->context->objectsOf(*located->access->touch.place).size() > 1;
    };
    // A private copy would put updates off beyond the same iteration's other accesses.
    const bool hasOthers =
        !areUpdatesOfOneKind(part.accesses) || std::ranges::any_of(part.accesses, mayLeadElsewhere);
    for (const Proviso& proviso : hasOthers ? part.provisos : std::vector<Proviso>()) require(proviso);
    const std::size_t number = hasOthers ? 0 : ++parts_;
    for (const Located* located : hasOthers ? part.meeting : part.accesses) {
      plan_.guards.push_back({Guard::Kind::Atomic, *located->access, number});
      if (located->access->update->tie != Tie::Harmless) provideStamps(*located->access);
    }
    explain(loop,
            part.whole->name() + " is made atomic: iterations may meet, but only update it, in one way");
  }

  void planPart(LoopProver& prover, const Part& part) {
    if (part.isAtomic) return makeAtomic(prover.loop, part);
    const Object& whole = *part.whole;
    const auto& unproved = part.unproved;
    if (!unproved.empty() && !prover.loop.isReduction) {
      if (prover.loop.hasCriticalSection)
        return keepOrder(prover.loop,
                         whole.name() + " may be shared, and OpenMP's directives do not rule that out",
                         "update it with '#pragma omp atomic', or only with its reduction's operator and "
                         "values of its own type");
      if (std::ranges::any_of(part.meeting,
                              [](const Located* one) { return isInDestructor(one->access->context); }))
        return keepOrder(prover.loop, "a destructor uses " + whole.name() + " where another iteration may",
                         "if no two iterations conflict, pass inlay::independent to the loop");
    }
    std::set<std::string> needs;
    for (const Proviso& proviso : part.provisos) needs.insert(require(proviso));
    needs.erase("");
    if (!unproved.empty()) return check(prover, whole, unproved);
    const bool hasAtomics = std::ranges::any_of(
        part.accesses, [](const Located* one) { return one->access->touch.kind == Touch::Kind::Atomic; });
    explain(prover.loop, whole.name() + " is proved free of conflicts" +
                             (hasAtomics ? " but for the order of its atomics" : "") +
                             (needs.empty() ? "" : ", if " + join({needs.begin(), needs.end()}, " and ")));
  }

  void keepOrder(const ParallelLoop& loop, const std::string& cause, const std::string& advice) {
    plan_.independence.conditions.insert(Condition());
    const std::string reason = cause + ", so one thread runs the loop";
    explain(loop, reason);
    diagnostics_.remark({usersLocation({}, loop.context), reason, {{{}, advice}}});
  }

  void check(LoopProver& prover, const Object& whole,
             const std::vector<std::pair<const Located*, const Located*>>& unproved) {
    std::set<const Located*> stamped;
    for (const auto& [writer, other] : unproved) {
      if (writer->access->stored != nullptr && prover.certainlyConflict(*writer, *other))
        return refuseCertain(*writer->access, *other->access);
      for (const Located* located : {writer, other}) {
        if (stamped.insert(located).second) stamp(*located->access);
      }
    }
    const auto [writer, other] = unproved[0];
    explain(prover.loop,
            whole.name() + " is checked as the kernel runs: the write at " +
                usersLocation(*writer->access).brief() + " may meet " +
                (writer == other ? "itself" : "the access at " + usersLocation(*other->access).brief()) +
                " in another iteration");
  }

  void stamp(const Access& access) {
    if (isInDestructor(access.context)) {
      return refuse(access, {{},
                             "a destructor uses " + access.object->name() +
                                 " where another iteration may, and cannot be checked as it runs",
                             {{{}, "do that in a parallel_for before the reduction"}}});
    }
    plan_.guards.push_back({Guard::Kind::Checked, access});
    provideStamps(access);
  }

  void provideStamps(const Access& access) {
    useOf(access.object->root()).isStamped = true;
    std::size_t& grain = plan_.independence.grain;
    grain = std::min(grain != 0 ? grain : SIZE_MAX, grainOf(access));
  }

  void refuseCertain(const Access& writer, const Access& other) {
    Diagnostic problem{{},
                       "iterations of the parallel_for conflict: one writes the part of " +
                           writer.object->name() + " that another " +
                           (other.touch.kind == Touch::Kind::Store ? "writes" : "reads")};
    if (&other != &writer) problem.notes.push_back({usersLocation(other), "the other uses it here"});
    problem.notes.push_back(
        {{},
         "write to another array than you read, keep scratch space in a local, or make this an "
         "ordinary loop"});
    if (writer.object->field != nullptr && writer.object->upload == nullptr && writer.object->isHosts())
      problem.notes.push_back({{}, "if the member is scratch space, list it under 'per_thread'"});
    refuse(writer, std::move(problem));
  }

  void refuse(const Access& access, Diagnostic problem) {
    problem.location = access.touch.expr->location;
    diagnostics_.error(access.context->explain(std::move(problem)));
  }

  /// With offsets for its addresses, if they are all within an array that the launch passes.
  std::optional<Located> withoutBase(Located located) const {
    if (!located.footprints) return std::nullopt;
    for (Footprint& footprint : *located.footprints) {
      const std::optional<Polynomial::Symbol> base = algebra_.baseOf(footprint.address);
      if (!base || algebra_[*base].kind != Algebra::Symbol::Kind::Input) return std::nullopt;
      footprint.address = footprint.address - Polynomial::of(*base);
      footprint.root = nullptr;
    }
    return located;
  }

  bool mayCoincide(const Object* one, const Object* other) {
    for (LoopProver& prover : loops_) {
      if (!prover.writes(one) && !prover.writes(other)) continue;
      for (const Located& first : prover.accessesTo(one)) {
        for (const Located& second : prover.accessesTo(other)) {
          const std::optional<Located> left = withoutBase(first);
          const std::optional<Located> right = withoutBase(second);
          std::vector<Proviso> provisos;
          if (!left || !right || !prover.areApart(*left, *right, provisos)) return false;
          const auto isRequired = [&](const Proviso& proviso) {
            return proviso.distinct.empty() && (proviso.condition.contains({}) ||
                                                plan_.independence.conditions.contains(proviso.condition));
          };
          if (!std::ranges::all_of(provisos, isRequired)) return false;
          for (const Proviso& proviso : provisos) require(proviso);
        }
      }
    }
    return true;
  }

  /// Arrays that are used element by element alike, as in `out[i] = f(in[i])`, may be passed twice.
  void findPatterns() {
    std::vector<const Object*> arrays;
    for (const bool isWritten : {true, false}) {
      for (const Object* root : loops_ | std::views::transform(&LoopProver::roots) | std::views::join) {
        if (root->upload != nullptr && (useOf(*root).number != 0) == isWritten &&
            std::ranges::count(arrays, root) == 0)
          arrays.push_back(root);
      }
    }
    std::vector<std::vector<const Object*>> patterns;
    for (const Object* array : arrays) {
      const auto fits = [&](const std::vector<const Object*>& members) {
        const Type* type = members[0]->upload->element->type->unqualified;
        return type == array->upload->element->type->unqualified &&
               std::ranges::all_of(members, [&](const Object* member) { return mayCoincide(member, array); });
      };
      if (const auto pattern = std::ranges::find_if(patterns, fits); pattern != patterns.end()) {
        pattern->push_back(array);
        plan_.independence.isRepeatable = false;  // what it reads may be what it stores
        useOf(*array).pattern = useOf(*pattern->front()).pattern = useOf(*pattern->front()).number;
      } else if (useOf(*array).number != 0) {
        patterns.push_back({array});
      }
    }
  }

  const Kernel& kernel_;
  Algebra algebra_;
  Diagnostics& diagnostics_;
  ConflictPlan plan_;
  std::deque<LoopProver> loops_;
  std::map<const Object*, glue::LoopUse> usesOfLocals_;  // no launch needs them
  unsigned written_ = 0;
  unsigned lists_ = 0;
  std::size_t parts_ = 0;
};

}  // namespace

std::set<const Field*> findContested(const std::vector<Guard>& guards,
                                     const std::set<const Field*>& writtenOutsideLoops) {
  std::set<const Field*> found;
  for (const Guard& guard : guards) {
    for (const Object* part = guard.access.object;
         guard.kind == Guard::Kind::Checked && part->field != nullptr; part = part->parent) {
      if (part->field->isMutable && !writtenOutsideLoops.contains(part->field->origin))
        found.insert(part->field->origin);
    }
  }
  return found;
}

Location usersLocation(const Access& access) {
  return usersLocation(access.touch.expr->location, access.context);
}

Location loopOf(const Access& access) {
  const Context* context = access.context;
  while (context->isInLoop && context->caller != nullptr) context = context->caller;
  return usersLocation({}, context);
}

ConflictPlan planConflicts(const Kernel& kernel, Trace& trace, Diagnostics& diagnostics) {
  return ConflictPlanner(kernel, trace, diagnostics).run();
}

}  // namespace inlay
