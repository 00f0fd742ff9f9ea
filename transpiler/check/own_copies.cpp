#include "check/own_copies.hpp"

#include "ir/clone.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

/// Finds the pointers that lead to one object at the end of a fixed chain of members.
class Chains {
 public:
  Chains(const Kernel& kernel, const HostAccesses& accesses) : accesses_(accesses) {
    for (const Argument& argument : kernel.arguments) {
      if (argument.transfer != nullptr) follow(*argument.transfer, {}, true);
    }
  }

  /// The pointers on the way to this one, and itself. Null unless every way to it is fixed.
  [[nodiscard]] const std::set<const Transfer*>* leadingTo(const Transfer* pointer) const {
    return loose_.contains(pointer) || !ways_.contains(pointer) ? nullptr : &ways_.at(pointer);
  }

 private:
  void follow(const Transfer& transfer, std::set<const Transfer*> way, bool isFixed) {
    if (transfer.form == Form::Pointer)
      isFixed &=
          way.insert(&transfer).second && transfer.extent == nullptr && !accesses_.of(transfer).isIndexed;
    if (!isFixed && !loose_.insert(&transfer).second) return;
    if (transfer.form == Form::Pointer) ways_[&transfer].insert(way.begin(), way.end());
    for (const Transfer::Member& member : transfer.members) follow(*member.transfer, way, isFixed);
    for (const Transfer* pointer : transfer.cases) follow(*pointer, way, false);
    if (transfer.element != nullptr)
      follow(*transfer.element, way,
             isFixed && (transfer.form == Form::Pointer || transfer.form == Form::Embedded));
  }

  const HostAccesses& accesses_;
  std::map<const Transfer*, std::set<const Transfer*>> ways_;
  std::set<const Transfer*> loose_;
};

/// The object that the host reaches by a pointer or a reference, and that holds the member.
const Transfer& homeOf(const Object& member) {
  if (member.embedded != nullptr) return *member.embedded->element;
  return member.upload != nullptr ? *member.upload->element : *member.argument->transfer;
}

/// Whether the object that has `inner` may be a member of the one that has `outer`.
bool mayLieIn(const Object& inner, const Object& outer) {
  const Record* container =
      inner.upload != nullptr && inner.embedded == nullptr ? inner.upload->type->record : nullptr;
  const bool isOwnedElement = container != nullptr && !container->hasTrivialCopy;
  return !isOwnedElement && holds(homeOf(outer).type, homeOf(inner).type);
}

class Copier {
 public:
  Copier(Program& program, const Kernel& kernel) : program_(program), kernel_(kernel) {}

  void copyArgument(Argument& argument) {
    Variable* parameter = argument.parameter;
    if (!kernel_.accesses.of(argument).isCopiedFirst)
      return visit(*argument.transfer, program_.place(parameter));
    argument.parameter = program_.parameter(parameter->name + "_shared", parameter->type);
    std::ranges::replace(kernel_.function->parameters, parameter, argument.parameter);
    parameter->storage = Storage::Local;
    Expr* own = copy(program_.addressOf(program_.place(argument.parameter)), parameter->name);
    code.push_back(program_.declare(parameter, program_.deref(own)));
    visit(*argument.transfer, program_.place(parameter));
  }

  Block code;

 private:
  struct Copy {
    Variable* original;
    Variable* own;
  };

  Expr* writable(Expr* place) {
    return place->type->isConst ? program_.cast(CastKind::Qualify, place, place->type->unqualified) : place;
  }

  /// Returns the pointer to the thread's copy of what `pointer` leads to.
  Expr* copy(Expr* pointer, const std::string& name) {
    const Type* type = pointer->type->unqualified;
    const auto declare = [&](const char* suffix, const Type* declared, Expr* value) {
      Variable* variable = program_.incidental(name + suffix, declared);
      code.push_back(program_.declare(variable, value));
      return variable;
    };
    Variable* original = declare("_original", type, pointer);
    const auto ifAny = [&](Expr* value, Expr* otherwise) {
      return program_.conditional(program_.convert(program_.value(original), program_.boolType()), value,
                                  otherwise);
    };
    const Type* object = type->element->unqualified;
    Variable* room =
        declare("_copy", object,
                ifAny(program_.load(program_.deref(program_.value(original))), program_.zero(object)));
    Expr* own =
        ifAny(program_.convert(program_.addressOf(program_.place(room)), type), program_.literal(type, 0));
    for (const Copy& earlier : copies_) {
      if (!isSimilar(earlier.own->type, type)) continue;
      // The second is so if the holder is itself shared, and has had its turn.
      for (Variable* known : {earlier.original, earlier.own}) {
        own = program_.conditional(
            program_.binary(Operator::Equal, program_.value(original), program_.value(known)),
            program_.cast(CastKind::Qualify, program_.value(earlier.own), type), own);
      }
    }
    return program_.value(copies_.emplace_back(Copy{original, declare("_own", type, own)}).own);
  }

  void visit(const Transfer& transfer, Expr* place, const std::string& name = "object") {
    if (transfer.form == Form::Embedded) return visit(*transfer.element, place, name);
    for (const Transfer::Member& member : transfer.members) {
      Expr* owner = clone(program_, place);
      for (const Record* base : member.bases)
        owner =
            program_.cast(CastKind::ToBase, owner,
                          program_.qualifiedLike(program_.typeOf(const_cast<Record*>(base)), owner->type));
      visit(*member.transfer, program_.member(owner, const_cast<Field*>(member.field)), member.field->name);
    }
    if (transfer.form != Form::Pointer || !kernel_.accesses.of(transfer).isCopiedFirst) return;
    Expr* own = copy(program_.load(clone(program_, place)), name);
    code.push_back(program_.store(writable(place), own));
    // Behind a null pointer, the members of its zeroed room stand in.
    Expr* room = program_.place(code[code.size() - 3]->variable);
    Expr* object = program_.conditional(program_.convert(clone(program_, own), program_.boolType()),
                                        writable(program_.deref(clone(program_, own))), room);
    visit(*transfer.element, object, name);
  }

  Program& program_;
  const Kernel& kernel_;
  std::vector<Copy> copies_;
};

}  // namespace

std::set<const Field*> planOwnCopies(const Kernel& kernel, const Refs& entangled,
                                     const std::set<const Field*>& perThread, AccessFindings& found,
                                     Diagnostics& diagnostics) {
  const Chains chains(kernel, found.accesses);
  const auto canCopyFirst = [&](const Object& member) {
    const auto canCopy = [](const HostAccess& access, const Type* type) {
      return !access.isWritten && isSimple(type);
    };
    const Type* type = member.memberAmong(perThread)->type;
    const HostAccess argument = found.accesses.of(*member.argument);
    if ((type->record != nullptr && type->record->is(RecordKind::Span) && !type->record->hasTrivialCopy) ||
        (member.upload == nullptr && argument.isWritten))
      return false;
    if (member.upload == nullptr && !entangled.contains(&member)) return true;
    if (found.parallelism == Parallelism::Phases) return false;
    if (member.upload == nullptr)
      return member.embedded != nullptr || canCopy(argument, member.argument->transfer->type);
    const std::set<const Transfer*>* way = chains.leadingTo(member.upload);
    return way != nullptr && std::ranges::all_of(*way, [&](const Transfer* pointer) {
             return canCopy(found.accesses.of(*pointer), pointer->element->type);
           });
  };
  std::set<const Field*> inTables;
  for (const auto& [written, site] : found.scratchWrites) {
    if (!canCopyFirst(*written)) inTables.insert(written->memberAmong(perThread));
    for (const Object* member : entangled) {
      if (written->isWithin({member->field->origin}) && !canCopyFirst(*member))
        inTables.insert(member->field->origin);
    }
  }
  const auto plan = [&](const Object& member) {
    if (member.embedded != nullptr && entangled.contains(&member))
      return void(found.addressed.insert(member.embedded->declaration));
    HostAccess& argument = found.accesses[*member.argument];
    if (member.isWithin(inTables)) return void(argument.needsAddress |= member.upload == nullptr);
    argument.isScratch = true;
    if (member.upload == nullptr) return void(argument.needsAddress = argument.isCopiedFirst = true);
    for (const Transfer* pointer : *chains.leadingTo(member.upload))
      found.accesses[*pointer].isCopiedFirst = true;
  };
  for (const auto& [written, site] : found.scratchWrites) {
    if (written->upload != nullptr) plan(*written);
    const Object* first = nullptr;
    for (const Object* member : entangled) {
      if (!written->isWithin({member->field->origin})) continue;
      plan(*member);
      const Transfer& home = homeOf(*member);
      if (first == nullptr) first = member;
      const Record& one = *homeOf(*first).type->record;
      const Record& other = *home.type->record;
      if (one.origin == other.origin) found.accesses.compared.try_emplace({&homeOf(*first), &home}, true);
      if (one.origin == other.origin || (!mayLieIn(*member, *first) && !mayLieIn(*first, *member))) continue;
      diagnostics.error(site.context.explain(
          {site.expr.location,
           member->name() + " is listed under 'per_thread', but is reached both in a " +
               quote(one.displayName) + " and in a " + quote(other.displayName) +
               ", of which one may be part of the other",
           {{{}, "reach it in one way, or keep the scratch space in a local variable"}}}));
    }
  }
  // The arguments themselves are not written then.
  for (const Argument& argument : kernel.arguments) {
    const auto needsOwn = [&](const auto& write) {
      return write.first->argument == &argument && !write.first->isWithin(inTables);
    };
    HostAccess& access = found.accesses[argument];
    if (inTables.empty() || std::ranges::any_of(found.scratchWrites, needsOwn) || !argument.isReference() ||
        argument.source->isRandomStream)
      continue;
    access.isScratch = false;
    access.scratchInLoop = nullptr;
  }
  return inTables;
}

void makeOwnCopies(Program& program, Kernel& kernel) {
  const auto isCopied = [&](const auto& whole) { return kernel.accesses.of(whole).isCopiedFirst; };
  if (std::ranges::none_of(kernel.arguments, isCopied) &&
      std::ranges::none_of(kernel.transfers, [&](const auto& transfer) { return isCopied(*transfer); }))
    return;
  Copier copier(program, kernel);
  for (Argument& argument : kernel.arguments) {
    if (argument.transfer == nullptr) continue;
    copier.copyArgument(argument);
    if (isCopied(argument)) kernel.accesses[argument].isScratch = false;  // the parameter itself is only read
  }
  append(copier.code, kernel.function->body);
  kernel.function->body = std::move(copier.code);
}

}  // namespace inlay
