// Lays out the members of a closed set's classes as arrays, so that neighbouring objects' lie side by side.
#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Classes that share bases or sets, and so must be laid out alike.
struct Family {
  std::set<Record*> records;
  std::string objection;  // to columns, if there is one
};

/// Columns need all objects of a class to come from the host, one by one and through a set, and to be used
/// only by their members.
Family findFamily(const Kernels& kernels, const Record& set);

/// Leaves each use of a member with the member's old type, for `useColumns`.
void makeColumns(Program& program, const Family& family);

std::set<unsigned> tagsInColumns(const Kernel& kernel);
/// Makes those again, for a kernel that has been serialised without them.
void restoreColumns(Program& program, const Kernels& kernels, const std::set<unsigned>& tags);

/// The element that a use of a member with its old type stands for. `lane` may be null.
Expr* elementOf(Program& program, Expr* object, const Expr& use, Expr* lane);

/// Mends the uses that are left.
void useColumns(Program& program, const Kernels& kernels);

inline bool isOldUse(const Expr& expr) {
  const Record* column = expr.is(ExprKind::Member) ? expr.field->type->record : nullptr;
  return column != nullptr && column->is(RecordKind::Column) && expr.type->record != column;
}

}  // namespace inlay
