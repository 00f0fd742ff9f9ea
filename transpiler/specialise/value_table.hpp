// What a specialised kernel reads from constant memory: the graph's floating-point values, and the addresses
// of what stays data. Neither is in the text, which so depends only on the graph's shape.
#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"
#include "specialise/graph_reader.hpp"

namespace inlay {

struct FilledTable {
  Variable* variable = nullptr;  // null if the kernel needs none
  std::vector<std::byte> bytes = {};
  bool leadsToGraph = false;
};

class ValueTable {
 public:
  ValueTable(Program& program, const LiveGraph& graph, GraphReader& reader)
      : program_(program), graph_(graph), reader_(reader) {}

  /// Forgets all entries. The blocks of the arguments have these names.
  void restart(const std::map<std::uint32_t, std::string>& names);

  /// A place that has what lies at `place`, or null if that is not plain data of a modest size. The entry
  /// is named after `source`, the expression that gets there.
  Expr* copyOf(Known place, const Type* type, const Expr& source);
  /// A value of pointer type.
  Expr* pointerTo(Known target, const Type* type, const Expr& source);
  /// A whole number that the compiler is not to see.
  Expr* hidden(const Expr& number, Int value);
  [[nodiscard]] std::size_t bytesOfCopies() const { return bytesOfCopies_; }

  /// Such as sphere3. `type` is that of what is at `place`.
  const std::string& nameOf(Known place, const Type* type);
  [[nodiscard]] std::string pathOf(Known place) const;

  /// Until now each entry is a variable. This makes those that are still used the members of one struct.
  FilledTable gather(const CallGraph& calls);

 private:
  struct Entry {
    std::vector<std::byte> bytes;
    bool leadsToGraph;
  };

  Variable* add(std::string name, const Type* type, const void* bytes, bool leadsToGraph);
  Expr* placeOf(Variable* entry);
  std::string nameFor(Known place, const Expr& source);
  [[nodiscard]] std::size_t elementOf(Known place) const;

  Program& program_;
  const LiveGraph& graph_;
  GraphReader& reader_;
  std::map<std::pair<Known, const Type*>, Variable*> known_;
  std::unordered_map<const Variable*, Entry> entries_;
  std::size_t bytesOfCopies_ = 0;
  std::map<std::pair<std::uint32_t, std::size_t>, std::string> names_;  // by block and element
  std::map<std::string, std::size_t> namesakes_;
};

}  // namespace inlay
