#include "emit/glue/conditions.hpp"

#include "ir/layout.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// Empty if pruning has dropped the number, and so every use of it.
std::string readerOf(const Kernel& kernel, const std::string& function, const ArgumentNumber& number,
                     const std::vector<const Variable*>& arguments) {
  const Variable* parameter =
      std::ranges::find(kernel.arguments, number.source, &Argument::source)->parameter;
  if (parameter == nullptr) return "";
  const Type* type = parameter->type->withoutReference();
  std::size_t offset = 0;
  for (const Field* field : number.path) {
    const std::optional<MemberPlace> member = findMember(*type->record, *field);
    if (!member) return "";
    offset += member->offset;
    type = member->field->type;
  }
  return "inlay::glue::" + function + "<std::" + (type->isSigned ? "int" : "uint") + decimal(type->count) +
         "_t>(images[" + decimal(std::ranges::find(arguments, number.source) - arguments.begin()) + "] + " +
         decimal(offset) + ")";
}

}  // namespace

std::vector<std::string> conditionRows(const Kernel& kernel, const std::vector<const Variable*>& arguments) {
  const std::map<Polynomial::Symbol, ArgumentNumber>& numbers = kernel.independence.numbers;
  std::vector<std::string> rows;
  const auto addRow = [&](const Condition& condition, const std::string& function, const std::string& text) {
    bool isMoot = false;
    const std::string test = spell(condition, [&](Polynomial::Symbol symbol) {
      std::string reader = readerOf(kernel, function, numbers.at(symbol), arguments);
      isMoot |= reader.empty();
      return reader;
    });
    if (!isMoot)
      rows.push_back("{[](const std::byte* const* images) { return " + test + "; }, " + stringLiteral(text) +
                     "}");
  };
  const auto nameOf = [&](Polynomial::Symbol symbol) { return numbers.at(symbol).name; };
  for (const Condition& condition : kernel.independence.conditions) {
    if (condition.empty()) {
      rows.emplace_back("{nullptr, nullptr}");
    } else {
      addRow(condition, "numberAt", "it is not so that " + spell(condition, nameOf));
    }
  }
  for (const Polynomial& margin : kernel.independence.margins) {
    std::vector<std::string> names;
    std::ranges::transform(margin.symbols(), std::back_inserter(names), nameOf);
    addRow({{margin}}, "magnitudeAt", "an index may wrap round, by the size of " + join(names, " and "));
  }
  return rows;
}

}  // namespace inlay
