#include "resumable/frame.hpp"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/StringRef.h>

#include "ir/clone.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "resumable/homes.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// Suspensions that share their members.
struct Group {
  std::string name;
  std::vector<Part> parts;
  std::vector<const Suspension*> suspensions;
};

bool has(const std::vector<Part>& parts, const Part& part) {
  return std::ranges::find(parts, part) != parts.end();
}

std::vector<Group> formGroups(const std::vector<Suspension*>& suspensions, Frame::Sharing sharing) {
  llvm::IntEqClasses classes(suspensions.size());
  std::map<const Variable*, unsigned> firstToPin;
  for (unsigned i = 0; i < suspensions.size(); ++i) {
    if (sharing == Frame::Sharing::None) classes.join(0, i);
    for (const Variable* variable : suspensions[i]->pinned)
      classes.join(firstToPin.try_emplace(variable, i).first->second, i);
  }
  classes.compress();
  std::vector<Group> groups(classes.getNumClasses());
  for (unsigned i = 0; i < suspensions.size(); ++i) {
    Group& group = groups[classes[i]];
    const Function& author = authorOf(*group.suspensions.emplace_back(suspensions[i]));
    group.name = author.origin->parent != nullptr ? author.origin->parent->name : author.name;
    std::vector<Part> parts = suspensions[i]->saved;
    for (Variable* variable : suspensions[i]->pinned) parts.push_back({variable});
    // Of two with one name the parameter keeps it, so its member should too.
    for (const bool parameters : {true, false}) {
      std::ranges::copy_if(parts, std::back_inserter(group.parts), [&](const Part& part) {
        return (part.variable->storage == Storage::Parameter) == parameters && !has(group.parts, part);
      });
    }
  }
  return groups;
}

/// Its default constructor would not be trivial, which that of a union's member must be.
bool hasInitialisers(const Record* record) {
  return record != nullptr &&
         (record->lendsTailPadding || std::ranges::any_of(record->bases, hasInitialisers, &Base::record) ||
          std::ranges::any_of(record->fields, [](const Field* field) {
            return hasInitialisers(field->type->withoutArrays()->record);
          }));
}

/// The most aligned first, so that none needs padding before it.
void orderFields(Record& record) {
  std::multimap<std::size_t, Field*, std::greater<>> byAlignment;
  for (Field* field : std::exchange(record.fields, {}))
    byAlignment.emplace(std::max(field->alignment, layoutOf(field->type).alignment), field);
  for (const auto& [alignment, field] : byAlignment) record.fields.push_back(field);
}

std::string upperFirst(std::string name) {
  name[0] = static_cast<char>(std::toupper(name[0]));
  return name;
}

Expr* placeOf(Program& program, const Part& part) {
  Expr* place = program.place(part.variable);
  for (Field* field : part.members) place = program.member(place, field);
  return place;
}

}  // namespace

Frame::Frame(Program& program, Record& record, const std::vector<Suspension*>& suspensions, Sharing sharing,
             std::function<Expr*()> place)
    : program_(program), place_(std::move(place)) {
  std::set<const Variable*> initialised;
  for (const Suspension* suspension : suspensions) {
    for (const Stmt* declaration : suspension->inScope) {
      if (!declaration->expr->is(ExprKind::Uninitialized)) initialised.insert(declaration->variable);
    }
  }
  const auto addField = [&](Record& holder, const Part& part) {
    const Variable& variable = *part.variable;
    const bool needsNoStruct = part.type()->is(TypeKind::Array) && !initialised.contains(&variable);
    llvm::StringRef name = part.members.empty() ? variable.name : part.members.back()->name;
    if (variable.isIncidental && !variable.name.starts_with('_'))
      name.consume_back("_value");  // a copy of that
    Field* field = program.addField(
        holder, name.str(),
        needsNoStruct ? program.qualified(part.type(), false, part.type()->withoutArrays()->isVolatile)
                      : homeType(program, part.type()));
    if (part.members.empty()) field->alignment = variable.alignment;
    return field;
  };
  const std::vector<Group> groups = formGroups(suspensions, sharing);
  // What all groups hold needs no union, and nor does the rest if only one group has any.
  const auto isCommon = [&](const Part& part) {
    return std::ranges::all_of(groups, [&](const Group& group) { return has(group.parts, part); });
  };
  const bool needsUnion = std::ranges::count_if(groups, [&](const Group& group) {
                            return !std::ranges::all_of(group.parts, isCommon);
                          }) > 1;
  Record* overlay = needsUnion ? program.record("Saved") : nullptr;
  Field* overlayField = needsUnion ? program.addField(record, "saved", program.typeOf(overlay)) : nullptr;
  std::map<Part, Path> direct;
  for (const Group& group : groups) {
    std::map<Part, Path> paths;
    Field* own = nullptr;
    for (const Part& part : group.parts) {
      if (!needsUnion || isCommon(part)) {
        if (!direct.contains(part)) direct[part] = {addField(record, part)};
        paths[part] = direct[part];
        continue;
      }
      if (own == nullptr)
        own = program.addField(*overlay, lowerFirst(group.name),
                               program.typeOf(program.record("SavedBy" + upperFirst(group.name))));
      paths[part] = {overlayField, own, addField(*own->type->record, part)};
    }
    if (own != nullptr) orderFields(*own->type->record);
    for (const Suspension* suspension : group.suspensions) {
      for (Variable* variable : suspension->pinned) pinned_[variable] = paths.at({variable});
      for (const Part& part : suspension->saved) {
        saved_[{suspension, part}] = paths.at(part);
        copied_.insert(part.variable);
        if (part.members.empty() && !suspension->lasting->changing.contains(part.variable))
          steady_.insert(paths.at(part).back());
      }
    }
  }
  if (needsUnion) {
    overlay->nameHint = record.nameHint;
    if (!hasInitialisers(overlay)) overlay->kind = RecordKind::Union;
  }
  if (sharing == Sharing::Unions) orderFields(record);
}

Expr* Frame::slot(const Path& path) const {
  Expr* place = place_();
  for (Field* field : path) place = program_.member(place, field);
  return place;
}

Block Frame::save(const Suspension& suspension) const {
  Block stores;
  for (const Part& part : suspension.saved) {
    Expr* place = placeOf(program_, part);
    stores.push_back(program_.store(slot(saved_.at({&suspension, part})), part.type()->isReference()
                                                                              ? program_.addressOf(place)
                                                                              : program_.load(place)));
  }
  return stores;
}

Block Frame::restore(const Suspension& suspension) const {
  Block code;
  const auto valueOf = [&](const Part& part) {
    Expr* place = viewOfHome(program_, slot(saved_.at({&suspension, part})), part.type());
    return part.type()->isReference() ? place : program_.load(place);
  };
  const auto assignParts = [&](const Variable* variable) {
    for (const Part& part : suspension.saved) {
      if (part.variable == variable) code.push_back(program_.store(placeOf(program_, part), valueOf(part)));
    }
  };
  std::set<const Variable*> parameters;
  for (const Part& part : suspension.saved) {
    const bool isLocal = std::ranges::count(suspension.inScope, part.variable, &Stmt::variable) != 0;
    if (!isLocal && parameters.insert(part.variable).second) assignParts(part.variable);
  }
  for (const Stmt* declaration : suspension.inScope) {
    Variable* variable = declaration->variable;
    const auto first = std::ranges::find(suspension.saved, variable, &Part::variable);
    if (pinned_.contains(variable) || suspension.recomputed.contains(variable)) {
      code.push_back(program_.declare(variable, clone(program_, declaration->expr)));
    } else if (first == suspension.saved.end()) {
      if (!variable->type->isReference()) code.push_back(program_.declare(variable));
    } else if (first->members.empty()) {
      code.push_back(program_.declare(variable, valueOf(*first)));
    } else {
      variable->type = program_.unqualified(variable->type);
      code.push_back(program_.declare(variable, program_.zero(variable->type)));
      assignParts(variable);
    }
  }
  return code;
}

void Frame::dropRepeatedSaves(const Suspension& suspension, const Block& continuation) const {
  // One that it pins anew may lie over them.
  for (const auto& [variable, path] : pinned_) {
    if (path.size() > 1 && std::ranges::count(suspension.pinned, variable) == 0 &&
        anyExpr(continuation, [&](const Expr* expr) { return expr->field == path.back(); }))
      return;
  }
  const auto isStore = [](const Stmt* stmt) {
    return stmt->is(StmtKind::Expression) && stmt->expr->is(ExprKind::Assign);
  };
  std::map<const Field*, const Variable*> restored;
  for (const Stmt* stmt : continuation) {
    if (!isStore(stmt) && !stmt->is(StmtKind::Declare)) continue;
    const Expr* value = isStore(stmt) ? stmt->expr->operand(1) : stmt->expr;
    if (value->is(ExprKind::Deref)) value = value->operand();
    if (value->is(ExprKind::Load) && steady_.contains(value->operand()->field))
      restored.emplace(value->operand()->field,
                       isStore(stmt) ? stmt->expr->operand()->variable : stmt->variable);
  }
  forEachStmt(continuation, [&](Stmt* leaving) {
    if (!leaving->is(StmtKind::Suspend)) return;
    std::erase_if(leaving->body, [&](const Stmt* stmt) {
      const auto known = isStore(stmt) ? restored.find(stmt->expr->operand()->field) : restored.end();
      return known != restored.end() && stmt->expr->operand(1)->operand()->variable == known->second;
    });
  });
}

void Frame::redeclare(Function& function) const {
  forEachBlock(function.body, [&](Block& block) {
    for (Stmt* stmt : std::exchange(block, {})) {
      block.push_back(stmt);
      if (!stmt->is(StmtKind::Declare)) continue;
      Variable* variable = stmt->variable;
      const bool hasValue = !stmt->expr->is(ExprKind::Uninitialized);
      if (!hasValue && copied_.contains(variable)) stmt->expr = program_.zero(variable->type);
      const auto path = pinned_.find(variable);
      if (path == pinned_.end()) continue;
      const Type* type = variable->type;
      Expr* value = std::exchange(stmt->expr, viewOfHome(program_, slot(path->second), type));
      variable->type = program_.referenceTo(stmt->expr->type);
      variable->alignment = 0;
      variable->inLoopHeader = false;
      Expr* home = type->is(TypeKind::Array) ? slot(path->second) : program_.place(variable, stmt->location);
      if (hasValue) block.push_back(program_.evaluate(storeInHome(program_, home, type, value)));
    }
  });
}

}  // namespace inlay
