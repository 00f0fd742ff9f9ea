#include "cli/select_entries.hpp"

#include "support/text.hpp"

namespace inlay {
namespace {

std::string withoutSpaces(std::string name) {
  std::erase(name, ' ');
  return name;
}

std::string withoutArguments(const std::string& name) {
  std::string bare;
  int depth = 0;
  for (const char c : name) {
    if (c == '<') ++depth;
    if (depth == 0) bare += c;
    if (c == '>' && depth > 0) --depth;
  }
  return bare;
}

/// A name that begins with :: has all of its scopes.
bool isNamed(const Function& entry, const std::string& name) {
  const std::string whole = "::" + withoutSpaces(entry.displayName);
  const std::string wanted = withoutSpaces(name);
  return std::ranges::any_of(std::vector{whole, withoutArguments(whole)}, [&](const std::string& spelling) {
    return wanted.starts_with("::") ? spelling == wanted : spelling.ends_with("::" + wanted);
  });
}

bool startsAt(const std::string& path, const Function* entry) {
  return path.starts_with(entry->displayName + ".") || path.starts_with(entry->name + ".");
}

}  // namespace

bool namesEntry(const Sources& sources, const std::string& name) {
  return std::ranges::any_of(sources.entryPoints(),
                             [&](const Function* entry) { return isNamed(*entry, name); });
}

void selectEntries(Sources& sources, const std::vector<std::string>& names, Diagnostics& diagnostics) {
  const std::vector<Function*> all = sources.entryPoints();
  if (names.empty()) return;
  std::vector<std::string> known;
  std::ranges::transform(all, std::back_inserter(known), &Function::displayName);
  for (const std::string& name : names) {
    if (namesEntry(sources, name)) continue;
    diagnostics.error({}, "no entry point is named " + quote(name) + suggestNearest(name, known),
                      known.empty() ? "list the function under 'entry_points' in {config}"
                                    : "the entry points are: " + join(known));
  }
  std::vector<Function*> kept;
  std::ranges::copy_if(all, std::back_inserter(kept), [&](const Function* entry) {
    return std::ranges::any_of(names, [&](const std::string& name) { return isNamed(*entry, name); });
  });
  // Binding would find that the paths from the others lead nowhere.
  Settings settings = sources.settings();
  for (Variant& variant : settings.variants) {
    std::erase_if(variant.paths, [&](const auto& bound) {
      const auto isStart = [&](const Function* entry) { return startsAt(bound.first, entry); };
      return std::ranges::any_of(all, isStart) && std::ranges::none_of(kept, isStart);
    });
  }
  sources.reconfigure(std::move(kept), std::move(settings));
}

}  // namespace inlay
