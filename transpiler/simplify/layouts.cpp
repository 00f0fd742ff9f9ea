#include "simplify/layouts.hpp"

#include "analysis/inventory.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr unsigned kLargestTag = (1U << (64 - glue::kTagShift)) - 1;  // what the upper bits of a pointer hold

void checkVectorType(const Record& record, Diagnostics& diagnostics) {
  static const std::map<std::string, std::size_t> kComponents = {
      {"char", 1},  {"uchar", 1}, {"short", 2}, {"ushort", 2},   {"int", 4},       {"uint", 4},
      {"float", 4}, {"long", 8},  {"ulong", 8}, {"longlong", 8}, {"ulonglong", 8}, {"double", 8}};
  const std::string& name = record.intrinsic->text;
  if (record.intrinsic->kind != Intrinsic::Kind::Type || name.empty()) {
    return diagnostics.error(record.location,
                             quote(record.displayName) + " is a class, so it can only be an intrinsic type");
  }
  const auto component = kComponents.find(name.substr(0, name.size() - 1));
  if (component == kComponents.end() || name.back() < '1' || name.back() > '4') return;
  const std::size_t count = name.back() - '0';
  const std::size_t size = count * component->second;
  const std::size_t alignment = count == 3 ? component->second : std::min<std::size_t>(size, 16);
  if (size == record.hostSize && alignment == record.hostAlignment) return;
  const auto shape = [](std::size_t bytes, std::size_t aligned) {
    return std::to_string(bytes) + " bytes aligned to " + std::to_string(aligned);
  };
  diagnostics.error(record.location,
                    quote(record.displayName) + " has " + shape(record.hostSize, record.hostAlignment) +
                        ", but " + quote(name) + " has " + shape(size, alignment),
                    size == record.hostSize ? "declare it alignas(" + std::to_string(alignment) + ")" : "");
}

/// Only a base that is not POD gives up its padding, and printing a class as a plain struct may have made it
/// POD.
void lendPadding(Record& record) {
  for (const Base& base : record.bases) {
    const Layout inner = layoutOf(*base.record);
    const auto startsInside = [&](std::size_t offset) {
      return offset > base.hostOffset && offset < base.hostOffset + inner.size;
    };
    const bool isLent =
        std::ranges::any_of(record.fields,
                            [&](const Field* field) { return startsInside(field->hostBitOffset / 8); }) ||
        std::ranges::any_of(record.bases, startsInside, &Base::hostOffset);
    if (isLent && inner.isPod && !inner.isEmpty) base.record->lendsTailPadding = true;
  }
}

/// Bit-fields that share a byte on one side do so on the other, at the same places in it.
bool keepsBitPositions(const Record& record) {
  const Layout layout = layoutOf(record);
  std::optional<std::size_t> shift;
  return std::ranges::all_of(record.fields, [&](const Field* field) {
    const std::size_t own = field->hostBitOffset - layout.fieldBits.at(field);
    if (field->hostBitOffset % 8 == 0 && layout.fieldBits.at(field) % 8 == 0) shift = own;
    return !field->bitWidth || shift == own;
  });
}

/// The class that a cast makes a pointer to numbers or bytes of, perhaps by way of void*.
const Type* viewedType(const Expr& expr) {
  if (!expr.isCast(CastKind::Reinterpret) || !expr.type->is(TypeKind::Pointer) ||
      !expr.type->element->isArithmetic())
    return nullptr;
  const Expr* original = expr.operand();
  while (original->isCast(CastKind::Reinterpret) && !original->isPlace) original = original->operand();
  const Type* target = original->type->element;
  return target != nullptr && target->record != nullptr && target->record->isComplete ? target : nullptr;
}

std::string differs(const Type* type) {
  return quote(describe(type->withoutArrays()->unqualified)) + " is laid out differently on the device";
}

void checkCopies(const Kernel& kernel, Diagnostics& diagnostics) {
  const auto checkBytes = [&](const Type* type) {
    if (!hasState(type) || matchesHost(type)) return;
    diagnostics.error(withCallChain(
        {type->withoutArrays()->record->location, differs(type) + ", so it cannot be copied there"},
        {{kernel.function, {}}}));
  };
  if (kernel.result != nullptr) checkBytes(kernel.result);
  for (const auto& transfer : kernel.transfers) {
    if (transfer->form == Transfer::Form::Bytes) checkBytes(transfer->type);
    for (const Transfer::Member& member : transfer->members) {
      const Field& field = *member.field;
      if (!field.bitWidth || keepsBitPositions(*field.parent)) continue;
      diagnostics.error(field.location,
                        "the bit-field " + quote(field.name) +
                            " would lie differently on the device, so it cannot be copied there",
                        "gather the bit-fields in a struct of their own");
    }
  }
}

void checkSharedMemory(const Kernel& kernel, Diagnostics& diagnostics) {
  constexpr std::size_t kSharedBytes = std::size_t{48} * 1024;
  const CallGraph graph({kernel.function});
  const std::size_t bytes = sharedBytesOf(graph.deviceVariables());
  if (bytes <= kSharedBytes) return;
  const Variable* largest = std::ranges::max(
      graph.deviceVariables(), {}, [](const Variable* variable) { return layoutOf(variable->type).size; });
  diagnostics.error(withCallChain({largest->location, "the kernel has " + std::to_string(bytes) +
                                                          " bytes of shared memory per block; the limit is " +
                                                          std::to_string(kSharedBytes)},
                                  {{kernel.function, {}}}));
}

/// The types whose bytes this one node uses as something else.
std::vector<const Type*> typesUsedAsBytes(const Expr& expr) {
  static const std::set<std::string> kByteFunctions = {"memchr", "memcmp", "memcpy", "memmove", "memset"};
  if (expr.isCast(CastKind::Bits)) return {expr.operand()->type, expr.type};
  if (const Type* viewed = viewedType(expr)) return {viewed};
  std::vector<const Type*> types;
  if (expr.function == nullptr || !expr.function->isLibrary() ||
      !kByteFunctions.contains(expr.function->origin->name))
    return types;
  for (const Expr* operand : expr.operands) {
    if (operand->isCast(CastKind::Reinterpret)) types.push_back(operand->operand()->type->element);
  }
  return types;
}

void checkCasts(const CallGraph& graph, Function& function, Diagnostics& diagnostics) {
  forEachExpr(function, [&](const Expr* expr) {
    const auto refuse = [&](const Type* type, const char* consequence) {
      diagnostics.error(graph.explain({expr->location, differs(type) + consequence}, &function));
    };
    const Type* placed = !expr->isCast(CastKind::Reinterpret) ? nullptr
                         : expr->isPlace                      ? expr->type
                                                              : expr->type->element;
    const std::size_t room = placed != nullptr && placed->record != nullptr ? placed->record->hostSize : 0;
    if (room != 0 && layoutOf(placed).size > room)
      refuse(placed, ", where it needs more room than 'sizeof' says");
    for (const Type* type : typesUsedAsBytes(*expr)) {
      if (type != nullptr && !matchesHost(type)) refuse(type, ", so its bytes cannot be used");
    }
  });
}

}  // namespace

void checkLayouts(const Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  for (Record* record : takeInventory(graph).records) {
    if (record->intrinsic) checkVectorType(*record, diagnostics);
    if (record->tag > kLargestTag)
      diagnostics.error(record->location,
                        "the closed sets have more than " + std::to_string(kLargestTag) + " classes");
    if (!record->isPlain) continue;
    lendPadding(*record);
    if (layoutOf(*record).alignment < record->hostAlignment) record->alignment = record->hostAlignment;
  }
  for (const Kernel& kernel : kernels) {
    checkCopies(kernel, diagnostics);
    checkSharedMemory(kernel, diagnostics);
  }
  for (Function* function : graph.functions()) checkCasts(graph, *function, diagnostics);
}

}  // namespace inlay
