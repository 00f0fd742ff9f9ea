#include "review/host_data.hpp"

#include "emit/cuda/bindings_comment.hpp"
#include "ir/layout.hpp"
#include "ir/spans.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;
using Value = HostData::Value;

const Transfer* nextInChain(const Transfer& transfer) {
  const Record* record = transfer.type->record;
  const bool isWrapper = record != nullptr && lendsPathToMember(*record);
  return isWrapper && !transfer.members.empty() ? transfer.members[0].transfer : transfer.element;
}

void addFields(const Record& record, std::vector<const Field*>& fields) {
  for (const Base& base : record.bases) addFields(*base.record, fields);
  std::ranges::copy_if(record.fields, std::back_inserter(fields),
                       [](const Field* field) { return !field->isVirtualBase && !field->name.empty(); });
}

std::string casesOf(const Transfer& set) {
  std::vector<std::string> names;
  for (const Transfer* pointer : set.cases) {
    const Record& record = *pointer->element->type->record;
    const Transfer* target = record.is(RecordKind::Holder) ? nextInChain(*pointer->element) : nullptr;
    if (target == nullptr || target->form != Form::Choice) {
      names.push_back(record.displayName);
    } else {
      for (const FunctionChoice& choice : target->choices) names.push_back(choice.function->displayName);
    }
  }
  return "[" + join(names) + "]";
}

/// What the value is bound to. A std::function that holds a pointer is named after the function.
std::string boundTo(const Value& value) {
  std::string bound;
  if (value.owner == nullptr && value.argument->boundClass() != nullptr)
    bound = value.argument->boundClass()->displayName;
  for (const Transfer* transfer : value.chain) {
    if (std::string own = transfer->form == Form::Set ? casesOf(*transfer) : boundAt(*transfer); !own.empty())
      bound = std::move(own);
  }
  return bound;
}

/// Whether the kernel is passed the value, if only as a place for the address of something else.
bool isOnDevice(const Value& value) {
  if (value.chain.empty()) return false;
  if (value.owner == nullptr) return value.argument->parameter != nullptr;
  if (!isOnDevice(*value.owner)) return false;
  if (value.member == nullptr) return true;
  const Record* record = value.owner->chain.back()->type->record;
  for (const Record* base : value.member->bases) {
    if (std::ranges::count(std::exchange(record, base)->bases, base, &Base::record) == 0) return false;
  }
  return std::ranges::count(record->fields, value.member->field) != 0 && hasState(value.member->field->type);
}

std::string fateOf(const Value& value, const Kernel& kernel) {
  const Argument& argument = *value.argument;
  if (value.chain.empty() ||
      (value.chain[0]->form == Form::Record && value.chain[0]->type->record == nullptr))
    return "not uploaded: the kernel does not use it";
  const Transfer& last = *value.chain.back();
  if (last.form == Form::Constant || last.form == Form::Null) return "checked at each launch, not uploaded";
  if (!isOnDevice(value))
    return value.decision.empty() ? "not uploaded: no code that is left needs it"
                                  : "checked at each launch, not uploaded";
  const bool isArgument = value.owner == nullptr;
  if (isArgument && argument.uploaded != nullptr) return "uploaded to constant memory";
  const Transfer& first = *value.chain.front();
  const bool isWritten =
      std::ranges::any_of(value.chain,
                          [&](const Transfer* part) { return kernel.accesses.of(*part).isWritten; }) ||
      (isArgument && kernel.accesses.of(argument).isWritten);
  if (kernel.ignoresElements(first))
    return isWritten ? "copied back, not uploaded: the kernel writes every element"
                     : "only its size is uploaded";
  std::string fate = "uploaded";
  if (last.form == Form::Record && !last.members.empty())
    fate += value.twin != nullptr ? " as " + value.twin->path + " is" : " member by member";
  if (last.form == Form::Bytes && first.form != Form::Sequence &&
      last.type->withoutArrays()->record != nullptr)
    fate += " whole";
  if (first.extent != nullptr) fate += " with the extent " + quote(first.extent->expression);
  if (isWritten) fate += ", and copied back";
  if (isArgument && kernel.accesses.of(argument).isScratch) fate += "; the kernel writes a copy";
  return fate;
}

}  // namespace

std::string placeOf(Location location) {
  return location.file != nullptr && location.line == 0 ? location.file->path : location.brief();
}

HostData::HostData(const Kernel& kernel, const Settings& settings)
    : kernel_(kernel),
      settings_(settings),
      variant_(*std::ranges::find(settings.variants, kernel.variant, &Variant::name)) {
  for (const Argument& argument : kernel.arguments) {
    const std::string name = pathName(*kernel.entry, *argument.source);
    std::vector<std::string> paths;
    if (argument.source->storage != Storage::Host)
      paths = {kernel.entry->displayName + "." + name, kernel.entry->name + "." + name};
    visit(add({name, &argument}, argument.transfer), argument.source->type, paths);
    for (; !cases_.empty(); cases_.pop()) {
      const Case& next = cases_.front();
      const std::string& title = next.pointer->element->type->record->displayName;
      visitMembers(add({.path = "each " + title, .argument = &argument, .owner = next.set}, next.pointer),
                   title + "::", next.paths);
    }
  }
}

Value& HostData::add(Value value, const Transfer* transfer) {
  for (; transfer != nullptr && std::ranges::count(value.chain, transfer) == 0;
       transfer = nextInChain(*transfer))
    value.chain.push_back(transfer);
  return *values_.emplace_back(std::make_unique<Value>(std::move(value)));
}

void HostData::decide(Value& value, const Type* declared, const std::vector<std::string>& paths) const {
  if (const Type* type = value.chain[0]->type; type->is(TypeKind::Fixed)) {
    value.decision = "fixed by " + quote(settings_.constantKeys.at(type->constant)) + " (" +
                     placeOf(type->constant->value->location) + ")";
    return;
  }
  const Type* target = targetOf(declared);
  const Record* interface = target->record;
  const bool isArrayOfObjects = value.chain[0]->extent != nullptr && value.chain[0]->element != nullptr &&
                                value.chain[0]->element->host.kind == HostType::Kind::Value;
  const bool isOpen = interface != nullptr
                          ? interface->isPolymorphic && !interface->isFinal && !isArrayOfObjects
                          : target->is(TypeKind::Selector);
  if (!isOpen || boundTo(value).empty()) return;
  value.interface = target->unqualified;
  const Binding* binding = findBinding(
      variant_, paths, value.member != nullptr ? value.member->field->origin : nullptr, interface);
  if (binding == nullptr && interface == nullptr && variant_.signatures.contains(target->name))
    binding = &variant_.signatures.at(target->name);
  value.decision = binding != nullptr
                       ? "bound by " + quote(binding->key) + " (" + placeOf(binding->keyLocation) + ")"
                   : interface == nullptr || interface->isCallable
                       ? "no binding: the sources convert nothing else to its type"
                       : "no binding: the only implementation of " + interface->displayName;
}

void HostData::visit(Value& value, const Type* declared, const std::vector<std::string>& paths) {
  if (value.chain.empty()) return;
  decide(value, declared, paths);
  visitMembers(value, value.path + ".", paths);
}

void HostData::visitMembers(Value& value, const std::string& prefix, const std::vector<std::string>& paths) {
  // Beyond the last bound path, the way to an object no longer matters.
  const bool mayDiffer = std::ranges::any_of(paths, [&](const std::string& path) {
    const auto next = variant_.paths.lower_bound(path + ".");
    return next != variant_.paths.end() && next->first.starts_with(path + ".");
  });
  const Transfer& object = *value.chain.back();
  for (const Transfer* pointer : object.cases) {
    if (!mayDiffer && !listed_.emplace(pointer, &value).second) continue;
    cases_.push({&value, pointer, paths});
  }
  const Record* record = object.type->record;
  if (object.form != Form::Record || record == nullptr || lendsPathToMember(*record)) return;
  if (!mayDiffer) {
    if (const auto [known, isNew] = listed_.emplace(&object, &value); !isNew) {
      value.twin = known->second;
      return;
    }
  }
  std::vector<const Field*> fields;
  addFields(*record, fields);
  for (const Field* field : fields) {
    const auto found = std::ranges::find(object.members, field, &Transfer::Member::field);
    const Transfer::Member* member = found != object.members.end() ? &*found : nullptr;
    std::vector<std::string> longer = mayDiffer ? paths : std::vector<std::string>();
    for (std::string& path : longer) path += "." + field->name;
    visit(add({.path = prefix + field->name, .argument = value.argument, .owner = &value, .member = member},
              member != nullptr ? member->transfer : nullptr),
          field->origin->type, longer);
  }
}

std::set<std::string> HostData::decisions(const std::function<bool(const Transfer&)>& test) const {
  std::set<std::string> found;
  for (const auto& value : values_) {
    if (!value->decision.empty() &&
        std::ranges::any_of(value->chain, [&](const Transfer* transfer) { return test(*transfer); }))
      found.insert(value->decision);
  }
  return found;
}

std::vector<std::string> HostData::describe() const {
  std::vector<std::string> lines;
  std::map<std::string, std::string> lists;  // and the first value that is bound to each
  for (const auto& value : values_) {
    // The members of a set's class speak for it.
    const bool isCase = value->owner != nullptr && value->member == nullptr && !value->chain.empty();
    const Transfer* object = isCase ? value->chain.back() : nullptr;
    if (isCase && value->twin == nullptr && (object->form != Form::Bytes || !hasState(object->type)))
      continue;
    std::string bound = value->decision.empty() ? "" : boundTo(*value);
    if (bound.starts_with('[')) {
      if (const auto [first, isNew] = lists.emplace(bound, value->path); !isNew)
        bound = "the same list as " + first->second;
    }
    lines.push_back(value->path + (bound.empty() ? "" : " = " + bound) + ": " + fateOf(*value, kernel_) +
                    (bound.empty() ? "" : "; " + value->decision));
  }
  return lines;
}

}  // namespace inlay
