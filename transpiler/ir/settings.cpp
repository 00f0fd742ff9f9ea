#include "ir/settings.hpp"

namespace inlay {

const Binding* findBinding(const Variant& variant, const std::vector<std::string>& paths, const Field* field,
                           const Record* interface) {
  for (const std::string& path : paths) {
    if (const auto found = variant.paths.find(path); found != variant.paths.end()) return &found->second;
  }
  if (const auto found = variant.members.find(field); found != variant.members.end()) return &found->second;
  if (interface == nullptr) return nullptr;
  if (const auto found = variant.interfaces.find(interface); found != variant.interfaces.end())
    return &found->second;
  const auto implements = [&](const Record* record) { return record->derivesFrom(*interface); };
  for (const Record* ancestor : interface->ancestors) {
    const auto found = variant.interfaces.find(ancestor);
    if (found != variant.interfaces.end() &&
        (found->second.isAll || std::ranges::any_of(found->second.classes, implements)))
      return &found->second;
  }
  return nullptr;
}

std::string pathName(const Function& entry, const Variable& parameter) {
  return entry.kind == FunctionKind::Method && &parameter == entry.parameters.front() ? "this"
                                                                                      : parameter.name;
}

}  // namespace inlay
