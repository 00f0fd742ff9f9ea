#include "review/listing.hpp"

#include <set>

#include "ir/spans.hpp"
#include "review/host_data.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

class Finder {
 public:
  explicit Finder(Sources& sources) : sources_(sources) {}

  void visit(const Type* type) {
    const Type* target = targetOf(type);
    if (target->record != nullptr) return visit(*target->record);
    if (target->is(TypeKind::Selector) && !target->name.empty() && signatures_.insert(target->name).second)
      found_.push_back({nullptr, target->name, sources_.callables(*target)});
  }

  void visit(Record& record) {
    if (!records_.insert(&record).second) return;
    if (record.isPolymorphic) {
      const Binding candidates = record.isCallable
                                     ? sources_.callables({.kind = TypeKind::Record, .record = &record})
                                     : Binding{sources_.implementations(record)};
      found_.push_back({&record, record.displayName, candidates});
      for (Record* candidate : candidates.classes) visit(*candidate);
    }
    for (const Base& base : record.bases) visit(*base.record);
    for (const Field* field : record.fields) visit(field->type);
  }

  std::vector<Bindable> take() { return std::move(found_); }

 private:
  Sources& sources_;
  std::set<const Record*> records_;
  std::set<std::string> signatures_;
  std::vector<Bindable> found_;
};

std::string row(const std::string& text, Location location, const std::string& remark = "") {
  const std::string place =
      location.file != nullptr ? "  " + location.file->path + ":" + std::to_string(location.line) : "";
  return commentText(text + place + (remark.empty() ? "" : "  (" + remark + ")")) + "\n";
}

}  // namespace

std::vector<Bindable> findBindables(Sources& sources) {
  Finder finder(sources);
  for (Record* record : sources.polymorphicClasses()) finder.visit(*record);
  for (const Function* entry : sources.entryPoints()) {
    for (const Variable* parameter : entry->parameters) finder.visit(parameter->type);
  }
  return finder.take();
}

std::string listSources(Sources& sources) {
  std::string entries;
  for (const EntryDeclaration& entry : sources.entryDeclarations()) {
    entries +=
        row("  " + entry.name + entry.parameters, entry.location,
            entry.lacksInstance ? "a template: launch it, or list an instance under 'entry_points'" : "");
  }
  std::string interfaces;
  std::string callables;
  for (const Bindable& bindable : findBindables(sources)) {
    if (!bindable.isInterface()) continue;
    std::string& text = bindable.isCallable() ? callables : interfaces;
    text += row("  " + bindable.key, bindable.isCallable() ? Location() : bindable.record->location,
                bindable.candidates.isNull() ? "no implementation in the sources" : "");
    for (const Record* record : bindable.candidates.classes)
      text += row("    " + record->displayName, record->location);
    for (const Function* function : bindable.candidates.functions)
      text += row("    " + function->displayName, function->location);
  }
  const auto orNone = [](const std::string& rows) { return rows.empty() ? "  none\n" : rows; };
  return "Entry points:\n" + orNone(entries) + "\nInterfaces and their implementations:\n" +
         orNone(interfaces) +
         (callables.empty() ? "" : "\nFunction types and what the sources convert to them:\n" + callables);
}

}  // namespace inlay
