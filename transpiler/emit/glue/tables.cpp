#include "emit/glue/tables.hpp"

#include "support/text.hpp"

namespace inlay {

std::string flag(const char* name, bool isSet) { return isSet ? std::string(", .") + name + " = true" : ""; }

std::string count(const char* name, std::size_t value) {
  return value != 0 ? std::string(", .") + name + " = " + std::to_string(value) : "";
}

std::string GlueTables::list(const std::string& type, const std::vector<std::string>& rows) {
  if (rows.empty()) return "{}";
  const std::string definition = "[] = {\n    " + join(rows, ",\n    ") + "};\n";
  const auto [entry, isNew] =
      defined_.try_emplace(type + definition, "list" + std::to_string(defined_.size()));
  if (isNew) definitions_ += "constinit const " + type + " " + entry->second + definition;
  return entry->second;
}

std::string GlueTables::literals(std::vector<std::string> texts) {
  for (std::string& text : texts) text = stringLiteral(text);
  return list("char* const", texts);
}

std::string GlueTables::object(const std::string& type, const std::string& fields) {
  const auto [entry, isNew] = defined_.try_emplace(type + fields, "object" + std::to_string(defined_.size()));
  if (isNew) define(type, entry->second, fields);
  return "&" + entry->second;
}

std::string GlueTables::declare(const std::string& type) {
  const std::string name = "cycle" + std::to_string(declared_++);
  ahead_ += "extern const " + type + " " + name + ";\n";
  return name;
}

void GlueTables::define(const std::string& type, const std::string& name, const std::string& fields) {
  definitions_ += "constinit const " + type + " " + name + "{" + fields + "};\n";
}

}  // namespace inlay
