#include "specialise/value_table.hpp"

#include <cctype>

#include "support/text.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestCopy = 256;

}  // namespace

void ValueTable::restart(const std::map<std::uint32_t, std::string>& names) {
  known_.clear();
  entries_.clear();
  bytesOfCopies_ = 0;
  namesakes_.clear();
  names_.clear();
  for (const auto& [block, name] : names) names_[{block, 0}] = name;
}

std::size_t ValueTable::elementOf(Known place) const {
  return static_cast<std::size_t>(std::max<Int>(place.number, 0) / graph_.blocks[place.index].stride);
}

std::string ValueTable::pathOf(Known place) const { return graph_.pathOf(place.index, elementOf(place)); }

const std::string& ValueTable::nameOf(Known place, const Type* type) {
  std::string& name = names_[{place.index, elementOf(place)}];
  if (!name.empty()) return name;
  const Record* record = type->record;
  if (record != nullptr && record->is(RecordKind::Set)) {
    const auto object = std::ranges::find(record->cases, place.tag, &Record::tag);
    if (object != record->cases.end()) record = *object;
  }
  const std::string stem =
      record != nullptr ? lowerFirst(record->name) : inAscii(identifiersIn("data " + pathOf(place)).back());
  return name = stem + (std::isdigit(stem.back()) != 0 ? "_" : "") + std::to_string(++namesakes_[stem]);
}

std::string ValueTable::nameFor(Known place, const Expr& source) {
  std::string members;
  const Expr* root = &source;
  for (; root->isPlace && (root->is(ExprKind::Member) || root->is(ExprKind::Cast) ||
                           (root->is(ExprKind::Index) && root->operand()->isPlace));
       root = root->operand()) {
    if (root->field != nullptr && !root->field->parent->wrapsFirstMember())
      members.insert(0, "_" + root->field->name.substr(0, root->field->name.find_last_not_of('_') + 1));
  }
  return nameOf(place, root->isPlace ? root->type : root->type->element) + members;
}

Variable* ValueTable::add(std::string name, const Type* type, const void* bytes, bool leadsToGraph) {
  Variable* variable = program_.add(Variable{
      .name = std::move(name), .type = program_.qualified(type, true), .storage = Storage::Uploaded});
  const auto* const first = static_cast<const std::byte*>(bytes);
  entries_[variable] = {{first, first + reader_.layoutOf(type).size}, leadsToGraph};
  return variable;
}

Expr* ValueTable::placeOf(Variable* entry) {
  Expr* place = program_.place(entry);
  place->regions = {Region::Constant};
  return place;
}

Expr* ValueTable::copyOf(Known place, const Type* type, const Expr& source) {
  if (!isPlain(type) || !isSimple(type) || type->withoutArrays()->isVolatile) return nullptr;
  const Layout& layout = reader_.layoutOf(type);
  const std::byte* bytes =
      layout.isPod && layout.size <= kLargestCopy ? reader_.bytesAt(place, layout.size) : nullptr;
  if (bytes == nullptr) return nullptr;
  Variable*& entry = known_[{place, program_.unqualified(type)}];
  if (entry == nullptr) {
    entry = add(nameFor(place, source), type, bytes, false);
    bytesOfCopies_ += layout.size;
  }
  return placeOf(entry);
}

Expr* ValueTable::pointerTo(Known target, const Type* type, const Expr& source) {
  Variable*& entry = known_[{target, type->unqualified}];
  if (entry == nullptr) {
    const std::uint64_t address = reader_.addressOf(target);
    const bool isNull = !target.is(Known::Kind::At);
    entry = add(isNull ? "null" : nameFor(target, source), type, &address, !isNull);
  }
  return program_.load(placeOf(entry));
}

Expr* ValueTable::hidden(const Expr& number, Int value) {
  return program_.load(placeOf(add("number", number.type, &value, false)));
}

FilledTable ValueTable::gather(const CallGraph& calls) {
  Record* record = program_.record("Values");
  std::unordered_map<const Variable*, Field*> fields;
  for (const Variable* used : calls.deviceVariables()) {
    if (entries_.contains(used))
      fields[used] = program_.addField(*record, used->name, program_.unqualified(used->type));
  }
  if (fields.empty()) return {};
  const Layout layout = inlay::layoutOf(*record);
  FilledTable table{program_.add(Variable{.name = "values",
                                          .type = program_.qualified(program_.typeOf(record), true),
                                          .storage = Storage::Uploaded}),
                    std::vector<std::byte>(layout.size)};
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): each has bytes of its own
  for (const auto& [variable, field] : fields) {
    const Entry& entry = entries_.at(variable);
    std::ranges::copy(entry.bytes, &table.bytes[layout.fieldBits.at(field) / 8]);
    table.leadsToGraph |= entry.leadsToGraph;
  }
  calls.forEachExpr([&](Expr*& expr) {
    const auto field = expr->variable != nullptr ? fields.find(expr->variable) : fields.end();
    if (field != fields.end()) expr = program_.member(placeOf(table.variable), field->second);
  });
  return table;
}

}  // namespace inlay
