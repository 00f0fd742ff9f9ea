#include "simplify/flatten_records.hpp"

#include <ranges>

#include "analysis/inventory.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "simplify/replace_records.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// One record with the members of all layers of another.
struct Flat {
  Record* record = nullptr;
  std::map<const Field*, Field*> members = {};
  std::set<const Record*> layers = {};
  std::map<const Field*, std::size_t> offsets = {};  // of the new members, as the old ones had them
};

bool isPlainLayer(Program& program, Record& record) {
  return isLibraryStruct(&record) && isSimple(program.typeOf(&record)) && record.constructors.empty() &&
         record.tag == 0 && record.alignment == 0 && record.packing == 0;
}

bool isVariants(const Record& record) {
  return record.is(RecordKind::Union) && record.fields.size() == 2 &&
         std::ranges::all_of(record.fields,
                             [](const Field* field) { return field->origin->alternative.has_value(); });
}

bool selects(const Expr& expr) {
  return expr.is(ExprKind::Member) || (expr.isCast(CastKind::ToBase) && expr.isPlace);
}

class Flattener {
 public:
  Flattener(Program& program, const Kernels& kernels)
      : program_(program), kernels_(kernels), graph_(kernels), records_(takeInventory(graph_).records) {}

  void run() {
    choose();
    if (flats_.empty()) return;
    keepNamedLayers();
    Replacements replacements;
    for (auto& [old, flat] : flats_) {
      putInOrder(*old, flat);
      replacements[old] = program_.typeOf(flat.record);
      records_.push_back(flat.record);
    }
    replaceRecords(program_, graph_, records_, replacements, [&](Expr*& root) { return rewrite(root); });
  }

 private:
  /// From the outside in.
  void choose() {
    std::set<const Record*> layers;
    std::set<const Record*> whole;
    for (Record* record : records_ | std::views::reverse) {
      if (layers.contains(record)) continue;
      const bool isTuple = record->bases.size() > 1 && record->fields.empty();
      Flat flat{isTuple || isVariants(*record) ? program_.add(*record) : nullptr};
      if (flat.record != nullptr) {
        flat.record->bases.clear();
        flat.record->fields.clear();
        if (!isTuple) flat.record->name = "Alternatives";
      }
      if (flat.record != nullptr && !whole.contains(record) && gather(*record, 0, flat) &&
          hasLayoutOf(*record, flat)) {
        flat.layers.erase(record);
        layers.insert(flat.layers.begin(), flat.layers.end());
        flats_.emplace(record, std::move(flat));
      } else {
        for (const Base& base : record->bases) addWithParts(*base.record, whole);
      }
    }
  }

  bool gather(Record& layer, std::size_t offset, Flat& flat) {
    if (!isPlainLayer(program_, layer) || !flat.layers.insert(&layer).second) return false;
    const Layout layout = layoutOf(layer);
    const bool isUnion = flat.record->is(RecordKind::Union);
    flat.record->setsLaterMembers |= layer.setsLaterMembers;
    for (const Base& base : layer.bases) {
      if (!gather(*base.record, offset + layout.baseOffsets.at(base.record), flat)) return false;
    }
    return std::ranges::all_of(layer.fields, [&](Field* field) {
      // A variant wraps each alternative in a struct.
      if (isUnion && layer.is(RecordKind::Union))
        return field->type->record != nullptr && gather(*field->type->record, 0, flat);
      if (field->bitWidth || (isUnion && (layer.fields.size() != 1 || field->type->is(TypeKind::Array))))
        return false;
      Field* member = flat.members[field] = flat.record->fields.emplace_back(program_.add(*field));
      member->parent = flat.record;
      if (isUnion) member->name = nameOf(field->type);
      flat.offsets[member] = offset + layout.fieldBits.at(field) / 8;
      return true;
    });
  }

  static std::string nameOf(const Type* type) {
    if (type->record != nullptr) return lowerFirst(type->record->name);
    if (type->enumeration != nullptr) return lowerFirst(type->enumeration->name);
    return type->is(TypeKind::Pointer) ? "pointer"
           : type->is(TypeKind::Bool)  ? "flag"
           : type->isIntegral()        ? "integer"
                                       : "number";
  }

  static bool hasSizeOf(const Record& old, const Record& record) {
    return layoutOf(old).size == layoutOf(record).size &&
           layoutOf(old).alignment == layoutOf(record).alignment;
  }

  static bool hasLayoutOf(const Record& old, const Flat& flat) {
    const Layout layout = layoutOf(*flat.record);
    return hasSizeOf(old, *flat.record) && std::ranges::all_of(flat.offsets, [&](const auto& member) {
             return layout.fieldBits.at(member.first) == 8 * member.second;
           });
  }

  /// The object from whose layers this selects a member.
  Expr* objectOf(const Expr& expr) const {
    for (Expr* object = expr.is(ExprKind::Member) ? expr.operand() : nullptr; object != nullptr;
         object = selects(*object) ? object->operand() : nullptr) {
      const auto flat = flats_.find(object->type->record);
      if (flat != flats_.end()) return flat->second.members.contains(expr.field) ? object : nullptr;
    }
    return nullptr;
  }

  /// The values that nested braces give the members. False if a layer gets its value in another way.
  bool listValues(Expr& value, const Flat& flat, std::map<const Field*, Expr*>& values) const {
    if (!value.is(ExprKind::Aggregate)) return value.operands.empty() && value.function == nullptr;
    const Record& layer = *value.type->record;
    for (std::size_t i = 0; i < value.operands.size(); ++i) {
      const Field* field = value.field != nullptr   ? value.field
                           : i < layer.bases.size() ? nullptr
                                                    : layer.fields[i - layer.bases.size()];
      if (flat.members.contains(field)) {
        values[flat.members.at(field)] = value.operand(i);
      } else if (!listValues(*value.operand(i), flat, values)) {
        return false;
      }
    }
    return true;
  }

  void noteNamed(Expr& expr) {
    const auto flat = expr.is(ExprKind::Aggregate) ? flats_.find(expr.type->record) : flats_.end();
    std::map<const Field*, Expr*> values;
    if (Expr* object = objectOf(expr)) {
      noteNamed(expr.type);
      return noteNamed(*object);
    }
    if (flat != flats_.end() && listValues(expr, flat->second, values)) {
      for (const auto& [member, value] : values) {
        noteNamed(*value);
        const auto acts = [](const Expr* part) {
          return part->function != nullptr || part->is(ExprKind::Assign) || part->is(ExprKind::Increment) ||
                 part->is(ExprKind::Fail);
        };
        if (anyExpr(value, acts)) ordered_.insert(flat->first);
      }
      return;
    }
    noteNamed(expr.type);
    for (Expr* operand : expr.operands) noteNamed(*operand);
  }

  void noteNamed(const Type* type) {
    while (type->element != nullptr) type = type->element;
    named_.insert(type->record);
  }

  // What stays may name the layers of another.
  void keepNamedLayers() {
    for (std::size_t count = 0; std::exchange(count, flats_.size()) != flats_.size();) {
      for (Function* function : graph_.functions()) {
        if (function->initializer != nullptr) noteNamed(*function->initializer);
        forEachRoot(function->body, [&](Expr* root) { noteNamed(*root); });
        for (const Variable* parameter : function->parameters) noteNamed(parameter->type);
      }
      for (const Variable* constant : graph_.constants()) noteNamed(*constant->value);
      const auto isNamed = [&](const Record* layer) { return named_.contains(layer); };
      std::erase_if(flats_, [&](const auto& flat) {
        const bool stays = std::ranges::any_of(flat.second.layers, isNamed);
        if (stays) addWithParts(*flat.first, kept_);
        return stays;
      });
      std::erase_if(flats_, [&](const auto& flat) { return kept_.contains(flat.first); });
    }
  }

  /// The library lays a tuple out from its end.
  void putInOrder(const Record& old, Flat& flat) {
    const auto holdsIt = [&](const Type* type) {
      std::set<const Record*> parts;
      if (const Record* record = type != nullptr ? type->withoutArrays()->record : nullptr)
        addWithParts(*record, parts);
      return parts.contains(&old);
    };
    const bool isSeen = std::ranges::any_of(kernels_, [&](const Kernel& kernel) {
      return holdsIt(kernel.result) || std::ranges::any_of(kernel.transfers, holdsIt, &Transfer::type);
    });
    if (old.is(RecordKind::Union) || isSeen || ordered_.contains(&old)) return;
    std::ranges::reverse(flat.record->fields);
    if (!hasSizeOf(old, *flat.record)) std::ranges::reverse(flat.record->fields);
  }

  /// From the top down, while the nodes have their old types.
  bool rewrite(Expr*& expr) {
    Expr* object = objectOf(*expr);
    const auto built = expr->is(ExprKind::Aggregate) ? flats_.find(expr->type->record) : flats_.end();
    if (object != nullptr) {
      expr->field = flats_.at(object->type->record).members.at(expr->field);
      expr->operands = {object};
    } else if (built != flats_.end()) {
      const Record& record = *built->second.record;
      std::map<const Field*, Expr*> values;
      listValues(*expr, built->second, values);
      expr->operands.clear();
      expr->field = nullptr;
      for (Field* member : record.fields) {
        if (record.is(RecordKind::Union) && !values.contains(member)) continue;
        expr->operands.push_back(values.contains(member) ? values.at(member) : program_.zero(member->type));
        if (record.is(RecordKind::Union)) expr->field = member;
      }
      if (expr->operands.empty()) expr->kind = ExprKind::Zero;
    }
    bool hasChanged = object != nullptr || built != flats_.end();
    for (Expr*& operand : expr->operands) hasChanged |= rewrite(operand);
    return hasChanged;
  }

  Program& program_;
  const Kernels& kernels_;
  CallGraph graph_;
  std::vector<Record*> records_;
  std::map<const Record*, Flat> flats_;
  std::set<const Record*> named_;
  std::set<const Record*> kept_;
  std::set<const Record*> ordered_;  // the order of its members' values may matter
};

}  // namespace

void flattenRecords(Program& program, const Kernels& kernels) { Flattener(program, kernels).run(); }

}  // namespace inlay
