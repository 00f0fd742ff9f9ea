#include "check/accesses.hpp"

#include <llvm/ADT/StringRef.h>

#include "analysis/touches.hpp"
#include "check/compared_objects.hpp"
#include "check/host_pointers.hpp"
#include "ir/layout.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

template <class Test>
bool anyEnclosingField(const Object* object, const Test& test) {
  for (; object != nullptr; object = object->parent) {
    if (object->field != nullptr && test(*object->field)) return true;
  }
  return false;
}

/// A member of a vector, a string or a matrix that owns its elements, which lie elsewhere.
bool isOfContainer(const Field& field) {
  const Record& owner = *field.parent;
  return !owner.hasTrivialCopy &&
         (owner.is(RecordKind::Span) || std::ranges::any_of(owner.fields, &Field::extent));
}

bool isConstant(const Object& object) {
  return object.variable != nullptr && object.variable->storage == Storage::Constant;
}

bool isRandomStream(const Object& object) {
  return object.argument != nullptr && object.argument->source->isRandomStream;
}

/// Of a step from what a pointer to arrays leads to.
bool staysInRow(const Expr& step, const Transfer& pointer) {
  if (pointer.host.kind == HostType::Kind::Reference) return true;
  const Expr* from = step.is(ExprKind::Index) || step.is(ExprKind::Binary) ? step.operand() : nullptr;
  return from != nullptr && (from->isPlace || from->isCast(CastKind::Decay));
}

class Checker final : public AccessListener {
 public:
  Checker(const Kernel& kernel, const Settings& settings, const ProposeExtent& proposeExtent,
          AccessFindings& found, Diagnostics& diagnostics)
      : kernel_(kernel),
        settings_(settings),
        proposeExtent_(proposeExtent),
        found_(found),
        diagnostics_(diagnostics) {}

  void read(const Site& site, Object& object) override {
    accessOf(found_.accesses, object).isRead = true;
    if (object.isHosts() &&
        anyEnclosingField(&object, [](const Field& field) { return field.origin->isCapacity; }))
      capacityReads_.push_back(site);
    // Each iteration copies the whole, and uses that copy.
    if (site.isInLoop && isRandomStream(object) && object.parent != nullptr) return refuseOuterStream(site);
    if (!repeatsSerialCode() || site.isInLoop) return;
    repeatedReads_.insert(&object);
  }

  void write(const Site& site, Object& object, const Type* type) override {
    if (isConstant(object) && settings_.constantKeys.contains(object.variable))
      return refuse(site,
                    quote(settings_.constantKeys.at(object.variable)) +
                        " is listed under 'constants', so it cannot be written",
                    "work on a local copy");
    if (isConstant(object)) return refuseGlobal(site, *object.variable);
    if (isRandomStream(object)) {
      if (site.isInLoop) refuseOuterStream(site);
      found_.accesses[*object.argument].isScratch = true;
      return;
    }
    const bool isScratch = object.isWithin(settings_.perThread);
    if (object.argument != nullptr && !isScratch && anyEnclosingField(&object, isOfContainer)) {
      hasResized_ = true;
      const Object& whole = object.root();
      const bool isElement =
          whole.upload != nullptr && whole.upload->form != Form::Pointer && whole.name() == object.name();
      return refuse(site,
                    "this changes the size of " + std::string(isElement ? "an element of " : "") +
                        object.name() + ", a container from the host",
                    "size it on the host, or work on a local copy; or list such a member in {config}, under "
                    "'per_thread' if it is scratch space or under 'ignore' if it only keeps a record");
    }
    const bool isAtomic =
        site.expr.is(ExprKind::Intrinsic) && site.expr.function->intrinsic->effect == Effect::Atomic;
    const bool isOfBlock = object.variable != nullptr && object.variable->storage == Storage::Shared;
    if (isAtomic && !isOfBlock && (isScratch || !object.isHosts())) found_.ownAtomics.insert(&site.expr);
    if (object.argument != nullptr && (isScratch || !object.isHosts()))
      found_.accesses[*object.argument].isScratch = true;
    if (isScratch && site.isInLoop && object.argument != nullptr)
      found_.accesses[*object.argument].scratchInLoop = object.argument->parameter;
    if (isScratch && object.isHosts()) found_.scratchWrites.emplace(&object, site);
    if (isScratch && object.isHosts() && !site.isInLoop && found_.parallelism != Parallelism::None)
      found_.scratchOutsideLoops.emplace(object.memberAmong(settings_.perThread), site);
    if (isScratch) return;
    if (object.isHosts()) return writeHosts(site, object, type);
    if (!site.isInLoop || object.isInLoop || kernel_.threads.isPerThread) return;
    if (object.argument != nullptr) return refuseShared(site, object);
    // With phases, a local is in the frame, where all threads reach it. inlay's own need no proof.
    const bool isOwnRoom = object.variable != nullptr && object.variable->type->is(TypeKind::Array) &&
                           !object.variable->location.inUserCode();
    if (!isOwnRoom) found_.sharedLocals.insert(&object);
    found_.parallelism = Parallelism::Phases;
  }

  void relink(const Site& site, Object& pointer, const Refs& targets) override {
    if (pointer.isWithin(settings_.perThread)) return;
    found_.accesses[*pointer.pointer].isAssigned = true;
    for (const Object* target : targets) {
      const auto reject = [&](const std::string& why) {
        refuse(site,
               pointer.name() + " is the host's, so it cannot be made to point to " + target->name() + why,
               "point to a whole object that the arguments lead to, or keep an index");
      };
      if (target->isHosts() && !isUploaded(*target)) continue;
      if (!target->isHosts()) {
        reject(", which exists only on the device");
      } else if (target->upload != nullptr && target->upload->host.storage != HostType::Storage::Contiguous) {
        reject(", whose container the device lays out otherwise");
      } else if (target->parent != nullptr &&
                 (target->embedded == nullptr ? wholeOf(*target).form != Form::Bytes
                                              : target->parent->embedded == target->embedded)) {
        reject(", whose owner the device lays out otherwise");
      } else if (const Transfer* declared = pointer.pointer->element;
                 target->parent == nullptr && declared != nullptr && wholeOf(*target).form != Form::Bytes &&
                 !startsWith(wholeOf(*target), *declared)) {
        reject(", whose parts the device lays out otherwise");
      }
      if (!target->isHosts()) continue;
      giveAddress(*target);
      HostAccess& access = accessOf(found_.accesses, *target);
      access.isStored = access.isRead = true;
    }
  }

  void step(const Site& site, Object& object) override {
    if (const Field* member = object.field; member != nullptr && !member->type->is(TypeKind::Array) &&
                                            !isPlain(member->type) && member->parent->fields.size() > 1) {
      refuse(site,
             "this steps from " + object.name() +
                 " to the next member, but the device lays out members that are not plain data otherwise "
                 "than the host",
             "make the members an array, or choose one by a test");
    }
    const Transfer* pointer = object.upload;
    if (pointer != nullptr && pointer->element == nullptr) return;  // it has been refused
    const Type* stride = site.expr.is(ExprKind::Index) ? site.expr.type : targetTypeOf(site.expr);
    if (object.field != nullptr && site.expr.location.inUserCode() && !isPlain(wholeOf(object).type) &&
        !holdsArrays(object.field->type) && stride != nullptr && stride->is(TypeKind::Integer) &&
        stride->count == 8 && !holds(object.field->type, stride)) {
      refuse(site,
             "this steps through bytes from " + object.name() +
                 ", whose owner the device lays out otherwise than the host",
             "name the members, or copy this one to a local first");
    }
    const bool isReferent =
        pointer == nullptr && object.parent == nullptr && object.argument->source->type->isReference();
    if (isReferent && !object.argument->transfer->type->is(TypeKind::Array)) {
      refuse(site,
             "this steps away from " + object.name() + ", but a reference from the host leads to one object",
             "pass a std::span");
    }
    if (pointer == nullptr || pointer->form != Form::Pointer || object.parent != nullptr ||
        (pointer->element->type->is(TypeKind::Array) && staysInRow(site.expr, *pointer)))
      return;
    accessOf(found_.accesses, object).isIndexed = true;
    const Variable& root = *object.argument->source;
    const bool isRoot = pointer == object.argument->transfer;
    // For a parameter, a launch may pass a span.
    if (pointer->extent != nullptr || (isRoot && root.storage != Storage::Host) || settings_.hasFaultyExtents)
      return;
    if (!lackingExtents_.insert(pointer).second) return;
    const auto owner = std::ranges::find_if(kernel_.transfers, [&](const auto& transfer) {
      return std::ranges::find(transfer->members, pointer, &Transfer::Member::transfer) !=
             transfer->members.end();
    });
    const Field* field =
        owner != kernel_.transfers.end()
            ? std::ranges::find((*owner)->members, pointer, &Transfer::Member::transfer)->field
            : nullptr;
    Diagnostic problem{
        {}, object.name() + " is indexed, but a pointer from the host is taken to point to one object"};
    if (isRoot && root.accessor == nullptr) {
      problem.remedy = {"extents", root.displayName, Addition::kUnknown, "the number of elements"};
      problem.cause = "the extent of " + root.displayName;
    } else if (field == nullptr || field->parent->is(RecordKind::Closure)) {
      for (const auto& outer : kernel_.transfers) {
        if (outer->element != pointer) continue;
        problem.text =
            object.name() + " leads to pointers that are indexed in turn, but those cannot have an extent";
        std::erase_if(missingExtents_, [&](const auto& missing) { return missing.first == &*outer; });
      }
      problem.notes.push_back({{}, "hold the elements in a std::span or std::vector"});
      problem.cause = problem.text;
    } else {
      const auto [known, isNew] = extents_.try_emplace(field->origin);
      if (isNew) known->second = proposeExtent_(*field);
      problem.remedy = known->second;
      problem.cause = "the extent of " + known->second.key;
    }
    problem.location = site.expr.location;
    missingExtents_.emplace_back(pointer, site.context.explain(std::move(problem)));
  }

  // Copies of one host object in two places would compare unequal.
  void compare(const Site& site, Object& left, Object& right) override {
    for (const auto& [constant, other] : {std::pair{&left, &right}, {&right, &left}}) {
      if (isConstant(*constant) && other->isHosts()) constantComparisons_.push_back({constant, other, site});
    }
    const auto home = [](const Object& object) {
      return std::tuple(object.argument, object.upload, object.embedded);
    };
    if (!isUploaded(left) || !isUploaded(right)) return;
    const bool areElements = left.embedded != nullptr && left.upload != nullptr;
    if (home(left) == home(right) && !areElements) return;
    if (!anyEnclosingField(&left, isOfContainer) && !anyEnclosingField(&right, isOfContainer))
      noteCompared(found_.accesses, left, right);
    for (const Object* part : {&left, &right}) {
      const Transfer& whole = wholeOf(*part);
      const bool isInside = part->parent != nullptr && whole.form != Form::Bytes &&
                            (part->embedded == nullptr || part->embedded->declaration != part->field->origin);
      const bool mayBePointedTo = (part == &left ? right : left).upload != nullptr &&
                                  (part == &left ? right : left).parent == nullptr;
      const bool isNode = part->upload != nullptr && part->upload->host.storage == HostType::Storage::Nodes;
      const Object& partner = part == &left ? right : left;
      const bool isInNodesToo =
          partner.upload != nullptr && partner.upload->host.storage == HostType::Storage::Nodes;
      // A string looks whether it holds its characters itself only to change its size, which is refused.
      if (anyEnclosingField(part, isOfContainer)) continue;
      if (((isInside && mayBePointedTo) || (isNode && !isInNodesToo)) && home(left) != home(right)) {
        refuse(site,
               "this compares the address of " + part->name() +
                   " with a pointer from the host, which on the device leads to a copy",
               "use an index or a flag instead");
      }
    }
    giveAddress(left);
    giveAddress(right);
  }

  void expose(Object& object) override { giveAddress(object); }
  void effect(const Site& site) override { takesEffectOnce(site); }

  /// Once the walk has ended.
  void finish() {
    for (const Site& site : capacityReads_) {
      if (hasResized_) break;  // growing a string reads it too
      refuse(site, "this needs the capacity of a string from the host, of which the device has only the text",
             "use its size, or work on a local copy");
    }
    for (const auto& [pointer, problem] : missingExtents_) diagnostics_.error(problem);
    for (const Comparison& comparison : constantComparisons_) {
      // What the kernel writes is not a constant on the host either, as in a test for self-assignment.
      if (std::ranges::any_of(written_,
                              [&](const Object* part) { return part->isPartOf(*comparison.hosts); }))
        continue;
      if (staysInOneText(comparison)) continue;
      refuse(comparison.site,
             "this compares an address from the host with that of " +
                 quote(comparison.constant->variable->name) + ", of which the device has its own copy",
             "compare the values, or pass the constant as an argument too");
    }
    // A table is not worth computing on every thread.
    const auto isTable = [](const Stmt* stmt) {
      return stmt->is(StmtKind::Declare) && stmt->variable->isStatic &&
             layoutOf(stmt->variable->type).size > 64 && !needsDestruction(stmt->variable->type);
    };
    if (repeatsSerialCode() && std::ranges::any_of(kernel_.function->body, isTable))
      found_.parallelism = Parallelism::Phases;
    for (const Object* read : repeatedReads_) {
      const auto overlaps = [&](const Object* other) { return read->overlaps(*other); };
      if (std::ranges::any_of(written_, overlaps)) found_.parallelism = Parallelism::Phases;
    }
    for (const Object* read : repeatedReads_)
      accessOf(found_.accesses, *read).isRepeated = repeatsSerialCode();
    for (const Argument& argument : kernel_.arguments) {
      if (argument.transfer == nullptr || !argument.isReference() || argument.transfer->form != Form::Bytes)
        continue;
      // It may be one of the very elements that the kernel writes.
      const auto mayHoldIt = [&](const Object* object) {
        return isUploaded(*object) && holds(wholeOf(*object).type, argument.transfer->type);
      };
      if (argument.source->storage != Storage::Host && std::ranges::any_of(written_, mayHoldIt))
        found_.accesses[argument].needsAddress = true;
    }
  }

 private:
  struct Comparison {
    const Object* constant;
    const Object* hosts;
    Site site;
  };

  /// A loop whose pointer and end may both be in a string literal or in the host's text.
  static bool staysInOneText(const Comparison& comparison) {
    const auto mayBeEither = [&](const Expr* side) {
      const Refs& objects = comparison.site.context.objectsOf(*side);
      return objects.contains(comparison.constant) && objects.contains(comparison.hosts);
    };
    return comparison.constant->variable->value == nullptr && comparison.constant->isIndexed &&
           comparison.hosts->isIndexed && std::ranges::all_of(comparison.site.expr.operands, mayBeEither);
  }

  [[nodiscard]] bool repeatsSerialCode() const {
    return found_.parallelism == Parallelism::OneLoop && !kernel_.threads.isPerThread;
  }

  void takesEffectOnce(const Site& site) {
    if (repeatsSerialCode() && !site.isInLoop) found_.parallelism = Parallelism::Phases;
  }

  void giveAddress(const Object& object) {
    if (object.embedded != nullptr) {
      found_.addressed.insert(object.embedded->declaration);
    } else if (object.upload == nullptr) {
      accessOf(found_.accesses, object).needsAddress = true;
    }
  }

  void writeHosts(const Site& site, const Object& object, const Type* type) {
    const Argument& argument = *object.argument;
    if (object.upload == nullptr && argument.source->storage == Storage::Host)
      return refuseGlobal(site, *argument.source);
    if (anyEnclosingField(&object, [](const Field& field) { return field.parent->is(RecordKind::Holder); }))
      return refuse(
          site,
          "this changes the target of a std::function from the host, which its copies on the device share",
          "keep that state in an object that the target points to");
    if (object.upload != nullptr && object.upload->host.storage == HostType::Storage::Bits)
      return refuse(site,
                    object.name() + " is a std::vector<bool> from the host, which the device can only read",
                    "use a std::vector<char>");
    if (object.field != nullptr && object.field->isDiscriminant && !object.field->parent->isPlain)
      return refuse(
          site, "this changes what " + object.name() + " holds, which is the host's and is not plain data",
          "work on a local copy");
    const bool setsPointer = object.pointer != nullptr && type->is(TypeKind::Pointer) &&
                             (site.expr.is(ExprKind::Assign) || site.expr.is(ExprKind::Increment));
    if (object.field != nullptr && object.field->parent->is(RecordKind::Owner))
      return refuseOwner(site, object);
    if (setsPointer && object.pointer->host.kind != HostType::Kind::Pointer) return refuseOwner(site, object);
    if (!isPlain(type) && !type->is(TypeKind::Void) && !setsPointer) {
      return refuse(site,
                    object.name() + " is the host's, and " + quote(describe(type->unqualified)) +
                        " is not plain data that could be copied back",
                    type->record != nullptr ? "assign its members one by one, or work on a local copy"
                                            : "use a local, or a number that stands for it");
    }
    takesEffectOnce(site);
    giveAddress(object);
    accessOf(found_.accesses, object).isWritten = true;
    written_.insert(&object);
    for (const Object* part = &object; part->field != nullptr && !site.isInLoop; part = part->parent)
      found_.writtenOutsideLoops.insert(part->field->origin);
  }

  void refuseOwner(const Site& site, const Object& object) {
    refuse(
        site,
        object.name() + " is a smart pointer of the host's, which the device cannot make own something else",
        "change a raw pointer or an index, and let the host act on that");
  }

  void refuseGlobal(const Site& site, const Variable& global) {
    const std::string& name = global.displayName.empty() ? global.name : global.displayName;
    std::string subject = "the global " + quote(name);
    std::string ignorable = name;
    // Its uses go through the accessor, so only listing its class leaves them out.
    if (global.accessor != nullptr) {
      subject = "the static local " + quote(name) + " of " + quote(global.accessor->displayName);
      const Type* kept = global.type->withoutReference();
      const Record* record = (kept->is(TypeKind::Pointer) ? kept->element : kept)->record;
      ignorable = record != nullptr && record->location.inUserCode() ? record->displayName : "";
    }
    const std::string advice = "give the function a device version under 'replace', or work on a local copy";
    const std::string cause = ignorable.empty() ? subject : adviceToIgnore(ignorable);
    report(site, {{},
                  subject + " cannot be written on the device",
                  {{{}, ignorable.empty() ? advice : cause + "; or " + advice}},
                  cause});
  }

  void refuseOuterStream(const Site& site) {
    refuse(site, "this generator comes from inlay::random_stream() outside the parallel_for",
           "call inlay::random_stream() in the body, where each iteration has its own");
  }

  void refuseShared(const Site& site, const Object& object) {
    refuse(
        site,
        object.name() +
            " is passed to the entry point by value, so the body of a parallel_for cannot write it",
        object.field != nullptr && object.field->location.inUserCode() &&
                !object.field->parent->is(RecordKind::Closure)
            ? "work on a local copy in the body, or list the member under 'per_thread' if it is scratch space"
            : "copy it to a local first");
  }

  void refuse(const Site& site, std::string text, const std::string& advice = "") {
    Diagnostic problem{{}, std::move(text)};
    if (!advice.empty()) problem.notes.push_back({{}, advice});
    report(site, std::move(problem));
  }

  void report(const Site& site, Diagnostic problem) {
    problem.location = site.expr.location;
    diagnostics_.error(site.context.explain(std::move(problem)));
  }

  const Kernel& kernel_;
  const Settings& settings_;
  const ProposeExtent& proposeExtent_;
  std::map<const Field*, Addition> extents_;
  std::set<const Transfer*> lackingExtents_;
  std::vector<std::pair<const Transfer*, Diagnostic>>
      missingExtents_;  // held back, in case one would not help
  AccessFindings& found_;
  Diagnostics& diagnostics_;
  std::set<const Object*> repeatedReads_;
  std::vector<Comparison> constantComparisons_;
  std::vector<Site> capacityReads_;
  bool hasResized_ = false;
  std::set<const Object*> written_;
};

}  // namespace

AccessFindings checkAccesses(const Kernel& kernel, Parallelism loops, const Settings& settings,
                             const ProposeExtent& proposeExtent, Diagnostics& diagnostics) {
  AccessFindings found{loops};
  Checker checker(kernel, settings, proposeExtent, found, diagnostics);
  found.pointsTo = followAccesses(kernel, checker);
  checker.finish();
  checkHostPointers(kernel, found.pointsTo, found.accesses, found.addressed, diagnostics);
  return found;
}

}  // namespace inlay
