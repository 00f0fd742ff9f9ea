#include "emit/cuda/spell.hpp"

#include <llvm/ADT/StringExtras.h>

#include <array>
#include <bit>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <map>

#include "support/text.hpp"

namespace inlay {

std::string spell(const Type* type, const std::string& name) {
  const std::string qualifiers =
      std::string(type->isConst ? "const " : "") + (type->isVolatile ? "volatile " : "");
  const auto pointing = [&](const std::string& declarator) {
    return spell(type->element, type->element->is(TypeKind::Array) ? "(" + declarator + ")" : declarator);
  };
  std::string base = type->name;
  switch (type->kind) {
    case TypeKind::Pointer:
      if (base.empty()) return pointing("*" + qualifiers + name);
      break;
    case TypeKind::Reference: return pointing("&" + name);
    case TypeKind::RvalueReference: return pointing("&&" + name);
    case TypeKind::Array:
      return spell(type->element,
                   name + "[" +
                       (type->name.empty() && type->count != 0 ? std::to_string(type->count) : type->name) +
                       "]");
    case TypeKind::Enum: base = type->enumeration->name; break;
    case TypeKind::Record: base = spell(*type->record); break;
    case TypeKind::Selector: base = "int"; break;
    case TypeKind::Unknown: base = "Nothing"; break;
    case TypeKind::Fixed:
    case TypeKind::Opaque: base = "char"; break;
    default: break;
  }
  // `T* name`, as the formatter has it.
  const std::size_t marks = std::min(name.find_first_not_of("*&"), name.size());
  return qualifiers + base + name.substr(0, marks) + (marks == name.size() ? "" : " " + name.substr(marks));
}

std::string spell(const Record& record) {
  if (record.is(RecordKind::Column)) return "inlay_column<" + spell(record.fields[0]->type->element) + ">";
  return record.isView() ? "Span<" + spell(record.fields[0]->type->element) + ">" : record.name;
}

std::string spellInteger(const Type* type, Int value) {
  static const std::map<std::string, const char*> kSuffixes = {
      {"int", ""},      {"unsigned", "u"},   {"long", "L"},
      {"size_t", "UL"}, {"long long", "LL"}, {"unsigned long long", "ULL"}};
  if (type->count == 128) {
    const auto half = [&](int shift) {
      return "0x" + llvm::utohexstr(static_cast<std::uint64_t>(value >> shift), true) + "ull";
    };
    return "static_cast<" + type->name + ">(static_cast<unsigned __int128>(" + half(64) + ") << 64 | " +
           half(0) + ")";
  }
  const auto suffix = kSuffixes.find(type->name);
  if (suffix == kSuffixes.end()) return "";
  if (type->name == "unsigned" && value == Int{UINT32_MAX}) return "0xffffffffu";
  if (type->name == "size_t" && value == Int{UINT64_MAX}) return "size_t(-1)";
  // The most negative number has no positive counterpart to negate.
  if (value == -(Int{1} << (type->count - 1))) return "(" + decimal(value + 1) + suffix->second + " - 1)";
  return decimal(value) + suffix->second;
}

std::string spellFloating(const Type* type, double value) {
  const bool isFloat = type->count == 32;
  const auto narrow = static_cast<float>(value);
  const auto named = [&](const std::string& name) { return isFloat ? name : "double(" + name + ")"; };
  if (std::isinf(value)) return (value < 0 ? "-" : "") + named("INFINITY");
  if (std::bit_cast<std::uint64_t>(value) == std::bit_cast<std::uint64_t>(double{NAN})) return named("NAN");
  if (std::fabs(value) == (isFloat ? double{FLT_MAX} : DBL_MAX))
    return std::string(value < 0 ? "-" : "") + (isFloat ? "FLT_MAX" : "DBL_MAX");
  if (std::isnan(value)) {
    const std::string bits = isFloat ? llvm::utohexstr(std::bit_cast<std::uint32_t>(narrow), true) + "u"
                                     : llvm::utohexstr(std::bit_cast<std::uint64_t>(value), true) + "ull";
    return "__builtin_bit_cast(" + type->name + ", 0x" + bits + " /* NaN */)";
  }
  std::array<char, 32> digits{};
  char* const last = digits.data() + digits.size();
  std::string text(digits.data(), isFloat ? std::to_chars(digits.data(), last, narrow).ptr
                                          : std::to_chars(digits.data(), last, value).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return isFloat ? text + "f" : text;
}

}  // namespace inlay
