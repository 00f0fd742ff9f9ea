#include "emit/glue/macros.hpp"

#include <llvm/ADT/StringExtras.h>

namespace inlay {
namespace {

/// The glue has no long name in capitals, and the library's headers may need the reserved ones.
std::set<std::string> harmful(const HostMacros& macros) {
  std::set<std::string> names;
  for (const std::string& name : macros.defined) {
    if (!name.starts_with('_') && (name.size() <= 2 || std::ranges::any_of(name, llvm::isLower)))
      names.insert(name);
  }
  return names;
}

}  // namespace

std::string hideMacros(const HostMacros& macros) {
  std::string text;
  for (const std::string& name : harmful(macros))
    text += "#pragma push_macro(\"" + name + "\")\n#undef " + name + "\n";
  return text;
}

std::string restoreMacros(const HostMacros& macros) {
  std::string text;
  for (const std::string& name : harmful(macros)) text += "#pragma pop_macro(\"" + name + "\")\n";
  return text;
}

std::string confirmCompiler(const HostMacros& macros) {
  std::string text;
  for (const auto& [name, value] : macros.consulted) {
    if (std::ranges::count(macros.defined, name) != 0) continue;
    text += value ? "#if !defined(" + name + ") || " + name + " != " + *value : "#ifdef " + name;
    text += "\n#error \"the source uses " + name + ", which inlay took to be " + value.value_or("undefined") +
            "; give inlay this compiler and its flags, with -p or --compiler\"\n#endif\n";
  }
  return text;
}

}  // namespace inlay
