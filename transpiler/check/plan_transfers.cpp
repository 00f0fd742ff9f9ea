#include "check/plan_transfers.hpp"

#include "analysis/call_graph.hpp"
#include "check/curious_bases.hpp"
#include "ir/spans.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

/// Compilers lay out a lambda's captures as they like.
bool holdsCaptures(const Type* type) {
  const Record* record = type->withoutArrays()->record;
  return record != nullptr && std::ranges::any_of(record->fields, [&](const Field* field) {
           return record->is(RecordKind::Closure) || holdsCaptures(field->type);
         });
}

bool holdsAlternatives(const Record* record) {
  return record != nullptr && std::ranges::any_of(record->fields, [](const Field* field) {
           return field->alternative.has_value();
         });
}

class TransferPlanner {
 public:
  TransferPlanner(Program& program, Kernel& kernel, const CallGraph& graph,
                  const std::set<const Field*>& membersUsed, const FunctionChoices& choices,
                  const Input& input, Diagnostics& diagnostics)
      : program_(program),
        kernel_(kernel),
        input_(input),
        choices_(choices),
        diagnostics_(diagnostics),
        used_(membersUsed.begin(), membersUsed.end()),
        curious_(graph) {
    graph.forEachExpr([&](const Expr* expr) {
      if (expr->is(ExprKind::Member)) used_.insert(expr->field);
      if (expr->is(ExprKind::Variable)) used_.insert(expr->variable);
      const bool takesBytes = expr->is(ExprKind::Load) || expr->is(ExprKind::Assign) ||
                              expr->is(ExprKind::ConstructAt) || expr->is(ExprKind::Intrinsic) ||
                              expr->isCast(CastKind::Reinterpret) || expr->isCast(CastKind::Bits);
      if (!takesBytes) return;
      for (const Expr* operand : expr->operands) {
        const Type* type = operand->type->is(TypeKind::Pointer) && !operand->isPlace ? operand->type->element
                                                                                     : operand->type;
        if (type->record != nullptr) useWhole(*type->record);
      }
    });
  }

  void plan(Argument& argument) {
    const Variable& source = *argument.source;
    const bool isGlobal = source.storage == Storage::Host;
    const Type* type = argument.parameter->type->withoutReference();
    HostType host = input_.host.hostType(source);
    if (host.kind == HostType::Kind::Reference) host = HostType(host.element.at(0));
    if (type->is(TypeKind::Opaque)) return;
    location_ = source.location.inUserCode() ? source.location : kernel_.entry->location;
    const std::string path =
        isGlobal ? source.name : kernel_.entry->displayName + "." + pathName(*kernel_.entry, source);
    usersPath_ = path;
    if (!used_.contains(argument.parameter) && type->is(TypeKind::Pointer) && setIn(type) == nullptr) {
      argument.transfer = add(Form::Record, type, host, path, &source);  // keeps its place, and is null
      return;
    }
    const auto whole = source.type->isReference() ? curious_.wholeOf(type) : std::nullopt;
    if (whole) {
      passWhole(program_, kernel_, argument, *whole);
      type = argument.parameter->type->element;
      host.size = type->record->hostSize;
    }
    argument.transfer = type->record != nullptr && type->record->is(RecordKind::Set)
                            ? planSet(type, host, path, &source)
                            : plan(type, host, path, &source);
    if (whole) argument.transfer->baseOffset = whole->hostOffset;
    if (source.type->isReference() && argument.transfer->form != Form::Set)
      checkVirtualBases(*argument.transfer);
    const auto& extents = input_.settings.parameterExtents;
    if (const auto extent = extents.find(&source); extent != extents.end())
      argument.transfer->extent = &extent->second;
  }

 private:
  /// A copy of plain data names no member, and it may be the base of an object that is taken apart.
  void useWhole(const Record& record) {
    if (!record.isPlain || record.is(RecordKind::Closure) || !used_.insert(&record).second) return;
    for (const Base& base : record.bases) useWhole(*base.record);
    for (const Field* field : record.fields) {
      used_.insert(field);
      if (field->type->record != nullptr) useWhole(*field->type->record);
    }
  }

  Transfer* add(Form form, const Type* type, const HostType& host, const std::string& path,
                const void* declaration) {
    if (kernel_.transfers.size() > limits::kTypeParts) {
      throw LimitError(kernel_.entry->location,
                       "the arguments of " + quote(kernel_.entry->displayName) + " lead along",
                       limits::kTypeParts, "different paths of members",
                       "keep the parts in an array, or give the nodes of a tree one type");
    }
    Transfer* transfer = kernel_.transfers.emplace_back(std::make_unique<Transfer>()).get();
    transfer->form = form;
    transfer->type = type;
    transfer->host = host;
    transfer->path = path;
    transfer->declaration = declaration;
    if (form == Form::Choice) transfer->choices = choices_.at(type->function);
    return transfer;
  }

  /// One for each class, so that the runtime knows an object that it reaches again.
  Transfer* planObject(const Type* type, const HostType& host, const std::string& path,
                       const void* declaration) {
    if (const auto known = objects_.find(type->record); known != objects_.end()) return known->second;
    return objects_[type->record] = plan(type, host, path, declaration);
  }

  /// Likewise for a record that leads back to its own class: the glue cannot tell that two cycles are equal.
  Transfer* onCycle(const Record* record) {
    const auto recordOf = [](const Transfer* transfer) { return transfer->type->record; };
    for (auto inner = std::ranges::find(open_, record, recordOf); inner != open_.end(); ++inner)
      cyclic_.emplace(recordOf(*inner), *inner);
    const auto known = cyclic_.find(record);
    return known != cyclic_.end() ? known->second : nullptr;
  }

  Transfer* planSet(const Type* type, const HostType& host, const std::string& path,
                    const void* declaration) {
    Transfer* set = add(Form::Set, type, host, path, declaration);
    for (Record* member : setIn(type)->cases) {
      const auto [known, isNew] = cases_.try_emplace(member);
      const HostType object{.name = {}, .standIn = "", .size = member->hostSize, .element = {}};
      if (isNew)
        known->second =
            add(Form::Pointer, program_.pointerTo(program_.typeOf(member)), object, path, declaration);
      Transfer* pointer = set->cases.emplace_back(known->second);
      if (isNew)
        pointer->element = planObject(program_.typeOf(member), object,
                                      path.substr(0, path.find('.') + 1) + member->displayName, declaration);
    }
    return set;
  }

  /// Each member comes from the host's whole object.
  Transfer* planWrapper(const Type* type, HostType host, const std::string& path, const void* declaration) {
    Transfer* whole =
        add(Form::Record, type, {.name = {}, .standIn = "char", .size = host.size, .element = {}}, path,
            declaration);
    const auto addMember = [&](const Field* field) {
      if (used_.contains(field))
        whole->members.push_back({field, {}, 0, plan(field->type, host, path, declaration)});
    };
    addMember(type->record->fields[0]);
    if (type->record->is(RecordKind::Hashed)) {
      host.storage = HostType::Storage::Slots;
      host.element = {{.name = {}, .standIn = "", .size = sizeof(unsigned), .element = {}}};
      addMember(type->record->fields[1]);
    }
    return whole;
  }

  /// Even a plain union is taken apart, since its bytes may be another alternative's.
  Transfer* planAlternatives(const Field& field, const std::string& path) {
    Transfer* alternatives = add(Form::Record, field.type, input_.host.hostType(field), path, field.origin);
    addMembers(*alternatives, *field.type->record, {}, 0);
    const std::vector<Field*>& siblings = field.parent->fields;
    if (const auto which = std::ranges::find_if(siblings, &Field::isDiscriminant); which != siblings.end())
      alternatives->toDiscriminant = ((*which)->hostBitOffset - field.hostBitOffset) / 8;
    return alternatives;
  }

  Transfer* plan(const Type* type, const HostType& host, const std::string& path, const void* declaration) {
    if (setIn(type) != nullptr) return planSet(type, host, path, declaration);
    if (host.kind == HostType::Kind::NodeIterator) {
      refuse(quote(usersPath_) +
                 " is an iterator of a container that the device lays out otherwise than the host",
             "pass the container, and an index or a key");
      return add(Form::Record, type, host, path, declaration);
    }
    const bool isOwner = type->record != nullptr && type->record->is(RecordKind::Owner) &&
                         (host.kind == HostType::Kind::SmartPointer || host.kind == HostType::Kind::Function);
    if (isOwner || (type->record != nullptr && type->record->is(RecordKind::Hashed)))
      return planWrapper(type, host, path, declaration);
    if (type->is(TypeKind::Fixed)) return add(Form::Constant, type, host, path, declaration);
    if (type->is(TypeKind::Selector)) return add(Form::Choice, type, host, path, declaration);
    if (type->is(TypeKind::Null)) return add(Form::Null, type, host, path, declaration);
    const bool leadsElsewhere = host.kind != HostType::Kind::Value && host.kind != HostType::Kind::Array;
    if (!leadsElsewhere && type->record != nullptr && !type->record->isPlain) {
      if (Transfer* known = onCycle(type->record)) return known;
    }
    Transfer* transfer = add(Form::Bytes, type, host, path, declaration);
    const auto leadsTo = [&](Form form, const Type* element) {
      transfer->form = form;
      // Its use has been refused already.
      if (element->is(TypeKind::Opaque) && diagnostics_.failed()) return;
      if (element->is(TypeKind::Void) || element->is(TypeKind::Opaque) ||
          (element->record != nullptr && !element->record->isComplete)) {
        refuse(quote(usersPath_) + " points to " + quote(describe(element->unqualified)) +
                   ", which cannot be copied to the device",
               std::string(element->is(TypeKind::Void) ? "keep a pointer to the real type, or " : "") +
                   "name a device version of the function that uses it under 'replace' in {config}");
      } else {
        const bool isObject = form == Form::Pointer && element->record != nullptr &&
                              element->record->isPolymorphic &&
                              host.element.at(0).kind == HostType::Kind::Value;
        HostType target = host.element.at(0);
        if (const auto whole = form == Form::Pointer ? curious_.wholeOf(element) : std::nullopt;
            whole && whole->hostOffset == 0) {
          element = program_.typeOf(whole->classes.back());
          target.size = element->record->hostSize;
        }
        transfer->element = isObject ? planObject(element, target, path, declaration)
                                     : plan(element, target, path, declaration);
        if (form == Form::Pointer) checkVirtualBases(*transfer->element);
      }
    };
    if (host.kind == HostType::Kind::Container) {
      leadsTo(Form::Sequence, type->record->fields[0]->type->element);
    } else if (leadsElsewhere) {
      leadsTo(type->record != nullptr ? Form::Embedded : Form::Pointer,
              type->record != nullptr ? type : type->element);
    } else if (isPlain(type) && !holdsCaptures(type)) {
      if (type->record == nullptr && type->is(TypeKind::Floating) && host.size * 8 != type->count)
        refuse("'long double' does not exist on the device");
    } else if (type->is(TypeKind::Array)) {
      leadsTo(Form::Array, type->element);
    } else {
      transfer->form = Form::Record;
      if (type->record == nullptr) return transfer;
      open_.push_back(transfer);
      addMembers(*transfer, *type->record, {}, 0);
      open_.pop_back();
      findEnds(*transfer);
    }
    return transfer;
  }

  void addMembers(Transfer& whole, const Record& record, std::vector<const Record*> bases,
                  std::size_t hostOffset) {
    const auto cannotCopy = [&](const std::string& why, const std::string& advice) {
      refuse(quote(usersPath_) + " " + why + ", which cannot be copied to the device", advice);
    };
    if (record.is(RecordKind::Span) || record.is(RecordKind::Hashed))
      return cannotCopy("derives from a container", "make the container a member");
    if (record.is(RecordKind::Union) && !holdsAlternatives(&record)) {
      // Such as a mutex, whose use has been refused already.
      if (!record.location.inUserCode() && diagnostics_.failed()) return;
      return cannotCopy(
          "holds pointers or containers in a union",
          record.location.inUserCode()
              ? "use a std::variant or a std::optional"
              : "if it only serves the host, as a mutex does, list its class under 'ignore' in {config}");
    }
    if (record.is(RecordKind::Closure) && !record.hasHostCaptures && !record.fields.empty() &&
        !input_.host.fixLayout(record)) {
      if (record.location.inUserCode()) location_ = record.location;
      return cannotCopy("holds a lambda whose captures compilers may lay out differently",
                        "list its captures by name");
    }
    for (const Base& base : record.bases) {
      bases.push_back(base.record);
      addMembers(whole, *base.record, bases, hostOffset + base.hostOffset);
      bases.pop_back();
    }
    for (const Field* field : record.fields) {
      if ((!used_.contains(field) && !field->origin->isSteppedTo) || field->isVirtualBase ||
          field->origin->isCapacity || field->type->is(TypeKind::Opaque))
        continue;
      if (field->location.inUserCode()) {
        location_ = field->location;
        usersPath_ = whole.path + "." + field->name;
      }
      const bool isOfLibrary = field->alternative || holdsAlternatives(field->type->record);
      const std::string path =
          lendsPathToMember(record) || isOfLibrary ? whole.path : whole.path + "." + field->name;
      Transfer* member = holdsAlternatives(field->type->record)
                             ? planAlternatives(*field, path)
                             : plan(field->type, input_.host.hostType(*field), path, field->origin);
      Transfer& pointer = member->members.empty() ? *member : *member->members[0].transfer;
      const auto& extents = input_.settings.memberExtents;
      if (const auto extent = extents.find(field->origin);
          extent != extents.end() || field->extent != nullptr) {
        pointer.extent =
            extent != extents.end() ? &extent->second : &(pointer.knownExtent = {field->extent, {}});
        pointer.extentOwner = field;
      }
      whole.members.push_back({field, bases, hostOffset, member});
    }
  }

  /// A pointer whose distance from another gives that one's extent leads into its array, or to the end.
  static void findEnds(const Transfer& record) {
    for (const Transfer::Member& first : record.members) {
      if (first.transfer->extent == nullptr || first.transfer->form != Form::Pointer) continue;
      const std::vector<std::string> words = identifiersIn(first.transfer->extent->expression);
      if (std::ranges::count(words, first.field->name) == 0) continue;
      for (const Transfer::Member& other : record.members) {
        Transfer& end = *other.transfer;
        if (end.form != Form::Pointer || end.extent != nullptr ||
            !isSimilar(end.type, first.transfer->type) || std::ranges::count(words, other.field->name) == 0)
          continue;
        end.start = first.transfer;
        end.element = first.transfer->element;
      }
    }
  }

  /// Where a virtual base lies depends on the complete object, whose class only a virtual function reveals.
  void checkVirtualBases(const Transfer& object) {
    const Record* record = object.type->record;
    const auto isInVirtualBase = [&](const Transfer::Member& member) {
      return !member.bases.empty() &&
             std::ranges::find(record->bases, member.bases[0], &Base::record)->isVirtual;
    };
    if (record == nullptr || record->isPolymorphic || record->isFinal ||
        std::ranges::none_of(object.members, isInVirtualBase))
      return;
    refuse(quote(object.path) + " has a virtual base that a launch cannot find; make " +
           quote(record->displayName) + " final, or give it a virtual destructor");
  }

  void refuse(std::string text, const std::string& advice = "") {
    Diagnostic problem{location_, std::move(text)};
    if (!advice.empty()) problem.notes.push_back({{}, advice});
    diagnostics_.error(withCallChain(std::move(problem), {{kernel_.function, {}}}));
  }

  Program& program_;
  Kernel& kernel_;
  const Input& input_;
  const FunctionChoices& choices_;
  Diagnostics& diagnostics_;
  std::set<const void*> used_;
  CuriousBases curious_;
  std::vector<Transfer*> open_;  // the records whose members are being planned, outermost first
  std::map<const Record*, Transfer*> cyclic_;
  std::map<const Record*, Transfer*> objects_;
  std::map<const Record*, Transfer*> cases_;
  Location location_;      // of the last member on the way that is the user's own
  std::string usersPath_;  // likewise
};

}  // namespace

void planTransfers(Program& program, Kernel& kernel, const std::set<const Field*>& membersUsed,
                   const FunctionChoices& choices, const Input& input, Diagnostics& diagnostics) {
  TransferPlanner planner(program, kernel, CallGraph({kernel.function}), membersUsed, choices, input,
                          diagnostics);
  for (Argument& argument : kernel.arguments) planner.plan(argument);
  const Type* result = kernel.function->result;
  if (!result->is(TypeKind::Void) &&
      (!isPlain(result) || (result->record != nullptr && !result->record->hasTrivialCopy))) {
    diagnostics.error(
        kernel.entry->location, "an entry point cannot return " + quote(describe(kernel.entry->result)),
        result->record != nullptr && std::ranges::any_of(result->record->fields, &Field::isConstant)
            ? "it has a member under 'constants'; return another struct"
            : "return numbers or a struct of plain data, or write to a parameter");
  }
}

}  // namespace inlay
