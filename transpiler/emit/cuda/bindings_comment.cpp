#include "emit/cuda/bindings_comment.hpp"

#include <map>
#include <ranges>
#include <set>

#include "emit/cuda/spell.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

template <class Choice, class Name>
std::string listOf(const std::vector<Choice>& choices, const Name& nameOf) {
  std::vector<std::string> names;
  std::ranges::transform(choices, std::back_inserter(names), nameOf);
  return names.size() == 1 ? names[0] : "[" + join(names) + "]";
}

/// By the whole path: what to call the member, and what is bound there.
using Bindings = std::map<std::string, std::pair<std::string, std::string>>;

void listBindings(const Transfer& transfer, const Field* member, std::set<const void*>& seen,
                  Bindings& bindings) {
  constexpr std::size_t kLongestPath = 60;
  if (!seen.insert(&transfer).second) return;
  // A set is listed where it is first met.
  const bool isNews = transfer.form != Form::Set || seen.insert(setIn(transfer.type)).second;
  if (std::string bound = boundAt(transfer); isNews && !bound.empty()) {
    const std::string path = transfer.path.substr(transfer.path.find('.') + 1);
    const bool isFar = path.size() > kLongestPath && member != nullptr;
    bindings[path] = {isFar ? member->parent->displayName + "::" + member->origin->name : path,
                      std::move(bound)};
  }
  if (transfer.element != nullptr) listBindings(*transfer.element, member, seen, bindings);
  for (const Transfer* object : transfer.cases) listBindings(*object->element, nullptr, seen, bindings);
  for (const Transfer::Member& part : transfer.members)
    listBindings(*part.transfer, part.field, seen, bindings);
}

}  // namespace

std::string boundAt(const Transfer& transfer) {
  switch (transfer.form) {
    case Form::Null: return "null";
    case Form::Set: return listOf(setIn(transfer.type)->cases, &Record::displayName);
    case Form::Choice:
      return listOf(transfer.choices,
                    [](const FunctionChoice& choice) { return choice.function->displayName; });
    case Form::Constant: {
      const Expr& value = *transfer.type->constant->value;
      return value.type->is(TypeKind::Floating) ? spellFloating(value.type, value.floating)
                                                : decimal(value.integer);
    }
    case Form::Embedded:
    case Form::Pointer: {
      const Record* target = transfer.element != nullptr ? transfer.element->type->record : nullptr;
      return target != nullptr && target->isPolymorphic ? target->displayName : "";
    }
    default: return "";
  }
}

std::string describeBindings(const Kernel& kernel) {
  std::string text = kernel.variant.empty() ? "" : "// Variant " + commentText(kernel.variant) + "\n";
  std::vector<std::pair<std::string, std::string>> lines;
  for (const Argument& argument : kernel.arguments) {
    if (argument.transfer == nullptr) continue;
    std::set<const void*> seen;
    Bindings bindings;
    const std::string path = argument.transfer->path.substr(argument.transfer->path.find('.') + 1);
    if (const Record* record = argument.boundClass()) bindings[path] = {path, record->displayName};
    listBindings(*argument.transfer, nullptr, seen, bindings);
    const auto found = bindings | std::views::values;
    std::ranges::copy(std::set(found.begin(), found.end()), std::back_inserter(lines));
  }
  std::size_t width = 0;
  for (const auto& line : lines) width = std::max(width, line.first.size());
  for (const auto& [path, bound] : lines)
    text += "// " + commentText(path + std::string(width - path.size(), ' ') + " = " + bound) + "\n";
  return text;
}

}  // namespace inlay
