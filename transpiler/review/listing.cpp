#include "review/listing.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringRef.h>

#include <filesystem>
#include <ranges>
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
                                     : Binding{sources_.implementationsAtHand(record)};
      found_.push_back({&record, record.displayName, candidates});
      for (Record* candidate : candidates.classes) visit(*candidate);
    }
    for (const Base& base : record.bases) visit(*base.record->origin);
    for (const Field* field : record.fields) visit(field->type);
  }

  std::vector<Bindable> take() { return std::move(found_); }

 private:
  Sources& sources_;
  std::set<const Record*> records_;
  std::set<std::string> signatures_;
  std::vector<Bindable> found_;
};

std::string row(const std::string& text, Location location) {
  if (location.file == nullptr) return commentText(text);
  std::string path = location.file->path;
  if (const std::string here = std::filesystem::current_path() / ""; path.starts_with(here))
    path.erase(0, here.size());
  const std::string place = "  " + path + ":" + std::to_string(location.line);
  return commentText(text + place);
}

}  // namespace

std::vector<Bindable> findBindables(Sources& sources) {
  Finder finder(sources);
  for (Record* record : sources.polymorphicClasses()) finder.visit(*record);
  for (const Function* entry : sources.entryPoints()) {
    for (const Variable* parameter : entry->parameters) finder.visit(parameter->type);
  }
  for (const Type* type : sources.typesOfGlobals()) finder.visit(type);
  return finder.take();
}

Listing::Listing(Sources& linked) {
  for (const EntryDeclaration& entry : linked.entryDeclarations()) {
    entries_ += row("  " + entry.name + entry.parameters, entry.location) +
                (entry.lacksInstance ? "  (a template: launch it, or list an instance under 'entry_points')\n"
                                     : "\n");
  }
  add(0, linked);
}

void Listing::add(std::size_t position, Sources& source) {
  for (const Bindable& bindable : findBindables(source)) {
    const std::string head =
        row("  " + bindable.key, bindable.isCallable() ? Location() : bindable.record->location);
    const bool isInternal = !bindable.isCallable() && source.hostName(*bindable.record).isInternal;
    Group group{isInternal ? head : bindable.key, head, {}, bindable.isCallable(), bindable.isInterface()};
    for (const Record* record : bindable.candidates.classes)
      group.candidates.push_back(row("    " + record->displayName, record->location));
    for (const Function* function : bindable.candidates.functions)
      group.candidates.push_back(row("    " + function->displayName, function->location));
    groups_[position].push_back(std::move(group));
  }
}

std::string Listing::text() const {
  llvm::MapVector<llvm::StringRef, Group> merged;
  for (const Group& group : groups_ | std::views::values | std::views::join) {
    const auto [known, isNew] = merged.insert({group.identity, group});
    known->second.isInterface |= group.isInterface;
    for (const std::string& candidate : group.candidates) {
      if (std::ranges::count(known->second.candidates, candidate) == 0)
        known->second.candidates.push_back(candidate);
    }
  }
  std::string interfaces;
  std::string callables;
  for (const auto& [identity, group] : merged) {
    if (!group.isInterface) continue;
    std::string& text = group.isCallable ? callables : interfaces;
    text += group.head + (group.candidates.empty() ? "  (no implementation in the sources)\n" : "\n");
    for (const std::string& candidate : group.candidates) text += candidate + "\n";
  }
  const auto orNone = [](const std::string& rows) { return rows.empty() ? "  none\n" : rows; };
  return "Entry points:\n" + orNone(entries_) + "\nInterfaces and their implementations:\n" +
         orNone(interfaces) +
         (callables.empty() ? "" : "\nFunction types and what the sources convert to them:\n" + callables);
}

}  // namespace inlay
