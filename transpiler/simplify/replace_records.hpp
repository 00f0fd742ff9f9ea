// What the passes that reshape the library's structs share.
#pragma once

#include <map>

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

using Replacements = std::map<const Record*, const Type*>;

bool isLibraryStruct(const Record* record);

/// Adds it and all that it holds. Those of a base must keep their shape: whether it has bases, even in a
/// member, decides if its padding is used.
void addWithParts(const Record& record, std::set<const Record*>& records);

/// Also behind pointers and in arrays.
const Type* replaced(Program& program, const Replacements& replacements, const Type* type);

/// Gives everything its new type. Before that, `rewrite` gets each full expression, and says if it has
/// changed it. The replaced records stay as they are, for the glue.
void replaceRecords(Program& program, const CallGraph& graph, const std::vector<Record*>& records,
                    const Replacements& replacements, const std::function<bool(Expr*&)>& rewrite);

}  // namespace inlay
