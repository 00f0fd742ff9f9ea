#include "emit/glue/layouts.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include <array>

#include "emit/cuda/spell.hpp"
#include "ir/layout.hpp"
#include "ir/spans.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;
using std::to_string;

std::string sizes(const char* form, std::size_t hostSize, const Layout& device) {
  return std::string(".form = inlay::glue::Form::") + form + ", .hostSize = " + to_string(hostSize) +
         ", .deviceSize = " + to_string(device.size) + ", .deviceAlignment = " + to_string(device.alignment);
}

const char* nameOf(Form form) {
  constexpr std::array kNames = {"Bytes",   "Record",   "Array",    "Embedded", "Null",
                                 "Pointer", "Sequence", "Constant", "Choice",   "Set"};
  return kNames.at(static_cast<std::size_t>(form));
}

/// The transpiler's layout is that of a whole tile, and the runtime's that of one object in it.
std::size_t lanesOf(const Transfer& transfer) {
  return transfer.form == Form::Record && transfer.type->record != nullptr &&
                 transfer.type->record->isInColumns
             ? glue::kLanes
             : 1;
}

std::string accessFlags(HostAccess access) {
  return flag("written", access.isWritten) + flag("repeated", access.isRepeated && !access.isWritten);
}

/// A set is never there itself: a reference to one is a pointer too.
Layout deviceLayout(const Transfer& transfer) {
  if (transfer.form == Form::Set) return {.size = sizeof(void*), .alignment = sizeof(void*)};
  Layout layout = layoutOf(transfer.type);
  layout.size /= lanesOf(transfer);
  return layout;
}

std::string discriminantOf(const Transfer& alternatives) {
  if (alternatives.toDiscriminant == 0) return "";
  // A variant counts from its first alternative, and an optional, whose first member is empty or dropped, has
  // 1 for a value.
  const std::vector<Field*>& members = alternatives.type->record->origin->fields;
  const unsigned count = members.size() == 2 ? members[0]->alternative.value_or(2) : 2;
  return ", .count = " + to_string(count) + ", .toDiscriminant = " + to_string(alternatives.toDiscriminant);
}

std::size_t bytesOfBitField(const Field& field) {
  return (field.hostBitOffset % 8 + field.bitWidth.value_or(0) + 7) / 8;
}

std::set<const Type*> typesWrittenInLoops(const Kernel& kernel) {
  std::set<const Type*> types;
  for (const auto& pointer : kernel.transfers) {
    if (kernel.accesses.of(*pointer).use.writtenIn != 0) types.insert(pointer->element->type);
  }
  for (const Argument& argument : kernel.arguments) {
    if (kernel.accesses.of(argument).use.writtenIn != 0) types.insert(argument.transfer->type);
  }
  return types;
}

}  // namespace

bool LayoutPrinter::holdsNoResult(const Field& field) const {
  return isNoResult_ || field.origin->isIgnored || settings_.perThread.contains(field.origin);
}

std::string LayoutPrinter::bitsOf(const Field& field) {
  return tables_.object("inlay::glue::Contents",
                        ".kind = inlay::glue::Contents::Kind::Opaque, .size = " +
                            to_string(bytesOfBitField(field)) + count("firstBit", field.hostBitOffset % 8) +
                            count("bits", field.bitWidth.value_or(0)) + flag("isNoResult", isNoResult_));
}

std::string LayoutPrinter::contents(const Type* type) {
  const auto define = [&](const char* kind, std::size_t size, const std::string& more = "") {
    return tables_.object("inlay::glue::Contents", std::string(".kind = inlay::glue::Contents::Kind::") +
                                                       kind + ", .size = " + to_string(size) + more +
                                                       flag("isNoResult", isNoResult_));
  };
  if (type->is(TypeKind::Enum)) return contents(type->enumeration->underlying);
  const Layout device = layoutOf(type);
  if (type->is(TypeKind::Array))
    return define("Array", device.size, ", .element = " + contents(type->element));
  if (type->record == nullptr)
    return define(type->is(TypeKind::Floating) ? "Floating"
                  : type->is(TypeKind::Bool)   ? "Bool"
                  : type->isSigned             ? "Signed"
                                               : "Unsigned",
                  device.size);
  if (type->record->is(RecordKind::Union)) return define("Opaque", device.size);
  std::vector<std::string> parts;
  for (const Base& base : type->record->bases) {
    const Type baseType{.kind = TypeKind::Record, .record = base.record};
    if (hasState(&baseType))
      parts.push_back("{\"\", " + to_string(base.hostOffset) + ", " + contents(&baseType) + "}");
  }
  for (const Field* field : type->record->fields) {
    if (field->name.empty() || !hasState(field->type)) continue;
    const llvm::SaveAndRestore within(isNoResult_, holdsNoResult(*field));
    parts.push_back("{" + stringLiteral(field->name) + ", " + to_string(field->hostBitOffset / 8) + ", " +
                    (field->bitWidth ? bitsOf(*field) : contents(field->type)) + "}");
  }
  return define("Record", device.size, ", .parts = " + tables_.list("inlay::glue::Contents::Part", parts));
}

std::string LayoutPrinter::ofArgument(const Argument& argument, const Kernel& kernel) {
  if (std::exchange(kernel_, &kernel) != &kernel) writtenInLoops_ = typesWrittenInLoops(kernel);
  location_ = argument.source->location;
  const Transfer& transfer = *argument.transfer;
  const bool isPassed = argument.parameter != nullptr;
  const Record* bound = argument.boundClass();
  const bool isHandle = transfer.form == Form::Set && !transfer.type->is(TypeKind::Pointer);
  if (isHandle || (!argument.byAddress && bound == nullptr && transfer.baseOffset == 0))
    return layout(transfer, isPassed);

  const bool isPointer = transfer.form == Form::Embedded;
  const Transfer& object = isPointer ? *transfer.element : transfer;
  if (isPointer && object.type->record->isPolymorphic) bound = object.type->record;
  const Layout device = !isPassed            ? Layout{}
                        : argument.byAddress ? layoutOf(argument.parameter->type)
                                             : layoutOf(object.type);
  const std::string element = layout(object, isPassed);
  const std::string holder =
      isPointer ? names_.reader(transfer.host, location_) : names_.objectReader(transfer.host);
  return define(
      sizes(argument.byAddress ? "Pointer" : "Embedded", transfer.host.size, device) + ", .element = " +
      element + ", .holder = " + holder + (bound != nullptr ? ", .bound = " + names_.typeId(*bound) : "") +
      (argument.byAddress
           ? accessFlags(kernel.accesses.of(argument)) + use(kernel.accesses.of(argument), object)
           : "") +
      count("baseOffset", transfer.baseOffset) +
      (argument.byAddress ? shapeOf(object) + flag("isStored", kernel.accesses.of(argument).isStored) : ""));
}

std::string LayoutPrinter::shapeOf(const Transfer& element) {
  return count("shape", shapes_.try_emplace(element.type->unqualified, shapes_.size() + 1).first->second);
}

std::string LayoutPrinter::pointsAt(const Transfer& pointer, const Transfer& object) {
  const Record* declared = pointer.host.element.empty() ? nullptr : pointer.host.element[0].record;
  if (declared == nullptr || !kernel_->accesses.of(pointer).isAssigned) return "";
  return count("pointsAt", names_.offsetOfBase(*object.type->record, *declared));
}

std::string LayoutPrinter::use(const HostAccess& access, const Transfer& element) {
  const glue::LoopUse& use = access.use;
  // What a launch converts is the same memory on the device only where it has the same type.
  const auto isItsLike = [&](const Type* written) { return isSimilar(written, element.type); };
  if (use.writtenIn == 0 && !use.isDistinct && !use.isCompared && use.measuredIn == 0 &&
      (use.readIn == 0 || (element.form != Form::Bytes && std::ranges::none_of(writtenInLoops_, isItsLike))))
    return "";
  return ", .use = " +
         tables_.object("inlay::glue::LoopUse",
                        ".readIn = " + decimal(use.readIn) + "U, .writtenIn = " + decimal(use.writtenIn) +
                            "U" + count("number", use.number) + count("pattern", use.pattern) +
                            flag("isDistinct", use.isDistinct) + flag("isStamped", use.isStamped) +
                            flag("isCompared", use.isCompared) + flag("isOrdered", use.isOrdered) +
                            (use.measuredIn != 0 ? ", .measuredIn = " + decimal(use.measuredIn) + "U" : "") +
                            (element.form == Form::Bytes
                                 ? ""
                                 : ", .membersRead = " + decimal(use.membersRead) +
                                       "U, .membersWritten = " + decimal(use.membersWritten) + "U"));
}

std::string LayoutPrinter::comparedForms(const Kernel& kernel) {
  // Layouts that are compared with a common one form a group.
  std::map<std::set<std::string>, bool> groups;
  for (auto [sides, startAlike] : kernel.accesses.compared) {
    std::set<std::string> layouts;
    for (const Transfer* side : {sides.first, sides.second}) {
      if (const auto printed = states_.find({side, true}); printed != states_.end())
        layouts.insert(printed->second.address);
    }
    if (layouts.size() < 2) continue;
    for (auto group = groups.begin(); group != groups.end();) {
      const bool joins = std::ranges::find_first_of(group->first, layouts) != group->first.end();
      if (joins) layouts.insert(group->first.begin(), group->first.end());
      startAlike &= !joins || group->second;
      group = joins ? groups.erase(group) : std::next(group);
    }
    groups[layouts] = startAlike;
  }
  std::vector<std::string> rows;
  rows.reserve(groups.size());
  for (const auto& [layouts, startAlike] : groups) {
    rows.push_back(
        "{" +
        tables_.list("std::add_pointer_t<const inlay::glue::Layout>", {layouts.begin(), layouts.end()}) +
        (startAlike ? ", true}" : ", false}"));
  }
  return tables_.list("inlay::glue::Forms", rows);
}

std::string LayoutPrinter::members(const Transfer& transfer, bool isOnDevice) {
  std::vector<std::string> rows;
  for (const Transfer::Member& member : transfer.members) {
    const Field& field = *member.field;
    // Pruning may have dropped the member, or a base on the way to it.
    bool isKept = isOnDevice;
    std::size_t offset = 0;
    const Record* record = transfer.type->record;
    for (const Record* base : member.bases) {
      const Layout outer = layoutOf(*std::exchange(record, base));
      isKept = isKept && outer.baseOffsets.contains(base);
      if (isKept) offset += outer.baseOffsets.at(base);
    }
    const Layout inner = layoutOf(*record);
    isKept = isKept && inner.fieldBits.contains(&field) && hasState(field.type);
    if (!isKept && member.transfer->form == Form::Bytes) continue;

    const Extent* extent = member.transfer->extent;
    const Field* owner = member.transfer->extentOwner;
    const auto toClass = static_cast<std::ptrdiff_t>(
        owner == nullptr || owner == &field ? member.hostOffset : 0 - owner->hostBitOffset / 8);
    const std::string count = extent != nullptr ? names_.memberExtent(*extent, *owner, toClass) : "";
    location_ = field.location;
    const llvm::SaveAndRestore within(isNoResult_, holdsNoResult(field));
    const std::size_t bitBytes = bytesOfBitField(field);
    std::string value =
        field.bitWidth
            ? define(sizes("Bytes", bitBytes, {.size = bitBytes}) + ", .contents = " + bitsOf(field))
            : layout(*member.transfer, isKept, count);
    if (field.isIndirect) {
      value =
          define(sizes("Indirect", sizeof(void*), isKept ? deviceLayout(*member.transfer) : Layout{}) +
                 ", .element = " + value + ", .holder = " +
                 (record->is(RecordKind::Holder) ? names_.targetReader(*record) : names_.captureReader()));
    }
    if (field.alternative.value_or(0) != 0) {
      value = define(sizes("Alternative", member.transfer->host.size,
                           isKept ? deviceLayout(*member.transfer) : Layout{}) +
                     ", .element = " + value + ", .count = " + to_string(*field.alternative));
    }
    rows.push_back(
        "{" + stringLiteral(member.transfer->path == transfer.path ? "" : field.name) + ", " +
        to_string(record->is(RecordKind::Hashed) ? 0 : member.hostOffset + field.hostBitOffset / 8) + ", " +
        to_string(isKept ? (offset + inner.fieldBits.at(&field) / 8) / lanesOf(transfer) : 0) + ", " + value +
        "}");
  }
  return tables_.list("inlay::glue::Member", rows);
}

std::string LayoutPrinter::layout(const Transfer& transfer, bool isOnDevice, const std::string& extent) {
  const auto [entry, isNew] = states_.try_emplace({&transfer, isOnDevice});
  State& state = entry->second;
  if (!isNew && state.address.empty())
    state.address = "&" + (state.cycle = tables_.declare("inlay::glue::Layout"));
  if (!isNew) return state.address;
  const std::string initializer = fields(transfer, isOnDevice, extent);
  if (state.cycle.empty()) return state.address = define(initializer);
  tables_.define("inlay::glue::Layout", state.cycle, initializer + flag("isNoResult", isNoResult_));
  return state.address;
}

std::string LayoutPrinter::constantFields(const Transfer& transfer) {
  const Variable* constant = transfer.type->constant;
  const Expr& value = *constant->value;
  const Type* type = value.type->is(TypeKind::Enum) ? value.type->enumeration->underlying : value.type;
  const std::string number = type->is(TypeKind::Floating)
                                 ? spellFloating(type, value.floating)
                                 : decimal(value.integer) + (type->isSigned ? "LL" : "ULL");
  const std::string expected = tables_.object(
      type->name == "size_t" ? "std::size_t" : type->name,
      "static_cast<" + (type->name == "size_t" ? "std::size_t" : type->name) + ">(" + number + ")");
  return sizes("Constant", transfer.host.size, {}) + ", .contents = " + contents(type) +
         ", .expected = " + expected + ", .key = " + stringLiteral(settings_.constantKeys.at(constant));
}

std::string LayoutPrinter::choices(const Transfer& transfer) {
  const std::vector<FunctionChoice>& group = transfer.choices;
  std::vector<std::string> rows;
  // An algorithm takes all functions of a type, whether or not they are meant for it.
  using enum GlueNames::Need;
  const auto need = group.size() == 1 && !isInSet_            ? Required
                    : kernel_->entry->role == Role::Algorithm ? None
                                                              : Wanted;
  for (const auto& [function, number, isInSet] : group) {
    if (const std::string id = names_.functionId(*function, need); !id.empty())
      rows.push_back("{" + id + ", " + decimal(number) + "}");
  }
  // Only a switch tests for null before it calls. A std::function never holds it, so there it only makes a
  // list.
  if (std::ranges::any_of(group, &FunctionChoice::isInSet) || isInSet_) rows.emplace_back("{nullptr, 0}");
  return tables_.list("inlay::glue::Case", rows);
}

std::string LayoutPrinter::cases(const Transfer& transfer, bool isOnDevice) {
  std::vector<std::string> rows;
  for (const Transfer* pointer : transfer.cases) {
    const Record& record = *pointer->element->type->record;
    isInSet_ = record.is(RecordKind::Holder) &&
               std::ranges::any_of(pointer->element->members,
                                   [](const auto& member) { return member.transfer->form == Form::Choice; });
    rows.push_back("{.bound = " + names_.typeId(record) + ", .tag = " + to_string(record.tag) +
                   ", .element = " + layout(*pointer->element, isOnDevice) +
                   accessFlags(kernel_->accesses.of(*pointer)) +
                   use(kernel_->accesses.of(*pointer), *pointer->element) + shapeOf(*pointer->element) +
                   pointsAt(transfer, *pointer->element) +
                   flag("isStored", kernel_->accesses.of(*pointer).isStored) + "}");
  }
  isInSet_ = false;
  return tables_.list("inlay::glue::Case", rows);
}

std::string LayoutPrinter::fields(const Transfer& transfer, bool isOnDevice, std::string extent) {
  if (transfer.form == Form::Constant) return constantFields(transfer);
  const Record* record = transfer.form == Form::Bytes || transfer.form == Form::Record
                             ? transfer.type->withoutArrays()->record
                             : nullptr;
  if (record != nullptr && !record->is(RecordKind::Holder)) names_.checkLayout(*record);
  const bool isConverted = record != nullptr && transfer.form == Form::Record;
  std::string text =
      sizes(nameOf(transfer.form),
            isConverted && !record->is(RecordKind::Hashed) ? record->hostSize : transfer.host.size,
            isOnDevice ? deviceLayout(transfer) : Layout{});
  if (transfer.form == Form::Bytes) return text + ", .contents = " + contents(transfer.type);
  if (transfer.form == Form::Record)
    return text + ", .members = " + members(transfer, isOnDevice) + discriminantOf(transfer) +
           flag("isInColumns", isOnDevice && lanesOf(transfer) != 1);
  if (transfer.form == Form::Choice) return text + ", .cases = " + choices(transfer);
  const Location location = location_;
  if (transfer.element != nullptr) text += ", .element = " + layout(*transfer.element, isOnDevice);
  if (transfer.form == Form::Array) return text + ", .count = " + to_string(transfer.type->count);

  const bool isObject = transfer.form == Form::Set && transfer.host.kind == HostType::Kind::Value;
  text += ", .holder = " +
          (isObject ? names_.objectReader(transfer.host) : names_.reader(transfer.host, location));
  const HostAccess access = kernel_->accesses.of(transfer);
  if (transfer.form == Form::Set) {
    return text + ", .cases = " + cases(transfer, isOnDevice) + flag("isAssigned", access.isAssigned) +
           count("distinct", access.distinct) +
           flag("isGrouped", isOnDevice && kernel_->groupedSets.contains(setIn(transfer.type)));
  }
  // What a pointer to a pointer leads to is not the bound object.
  const Record* target = transfer.element != nullptr && transfer.form != Form::Sequence &&
                                 transfer.element->form != Form::Embedded
                             ? transfer.element->type->record
                             : nullptr;
  if (target != nullptr && target->isPolymorphic) text += ", .bound = " + names_.typeId(*target);
  if (extent.empty() && transfer.extent != nullptr)
    extent = names_.parameterExtent(*transfer.extent, *kernel_->entry);
  const bool isUploaded = transfer.element != nullptr && transfer.form != Form::Embedded;
  return text + (extent.empty() ? "" : ", .extent = " + extent) + flag("indexed", access.isIndexed) +
         accessFlags(access) + flag("unread", kernel_->ignoresElements(transfer)) +
         (transfer.element != nullptr ? use(access, *transfer.element) : "") +
         flag("overwritten", kernel_->overwritten.contains(&transfer)) +
         flag("isEnd", transfer.start != nullptr) + (isUploaded ? shapeOf(*transfer.element) : "") +
         flag("isAssigned", access.isAssigned) + (isUploaded ? pointsAt(transfer, *transfer.element) : "") +
         flag("isStored", access.isStored);
}

}  // namespace inlay
