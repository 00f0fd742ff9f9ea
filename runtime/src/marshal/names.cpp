#include "marshal/names.hpp"

#include <dlfcn.h>

#include <string_view>

#include "marshal/matching.hpp"
#include "marshal/values.hpp"
#include "type_name.hpp"

namespace inlay::runtime {
namespace {

using glue::Form;

constexpr const char* kLambda = "a lambda";

bool isLambdaIdentity(std::string_view identity) { return identity.starts_with("lambda "); }

/// `mangled` may also be a lambda's identity.
LiveName nameClass(const char* mangled) {
  if (isLambdaIdentity(mangled)) return {kLambda, kEveryCandidate};
  const std::string name = typeName(mangled);
  // Closures that glue has not noted, as GCC and Clang name them.
  const std::string_view last = std::string_view(name).substr(name.rfind(':') + 1);
  if (name.ends_with('}') || last.starts_with("$_") || last.starts_with("'lambda"))
    return {kLambda, kEveryCandidate};
  if (std::string_view(mangled).starts_with("PF") || std::string_view(mangled).starts_with("PDoF"))
    return {"a function pointer", kEveryCandidate};
  if (name.starts_with("std::") && name.find("::*") != std::string::npos)
    return {name, "", "; no kernel can take a pointer to a member, so pass a lambda that calls the member"};
  return {name, name};
}

LiveName nameFunction(glue::FunctionAddress function) {
  if (function == nullptr) return {"null", "null"};
  if (!glue::lambdaAt(function).empty()) return {kLambda, kEveryCandidate};
  const void* address = reinterpret_cast<const void*>(function);
  Dl_info symbol{};
  if (dladdr(address, &symbol) == 0 || symbol.dli_sname == nullptr || symbol.dli_saddr != address)
    return {"another function", kEveryCandidate};
  // The name of a C function such as `f` would be demangled as a type.
  const bool mangled = std::string_view(symbol.dli_sname).starts_with("_Z");
  const std::string name = mangled ? typeName(symbol.dli_sname) : symbol.dli_sname;
  if (name.find("{lambda") != std::string::npos) return {kLambda, kEveryCandidate};
  // A template's name comes with its return type, which a binding does not have.
  return {name, name.find(">(") == std::string::npos ? name : kEveryCandidate};
}

std::string nameBound(const glue::HostType* bound) {
  if (bound == nullptr) return "null";
  if (bound->address != nullptr) return bound->name != nullptr ? bound->name : "a function";
  return nameClass(bound->type != nullptr ? bound->type->name() : bound->name).shown;
}

std::string spellConstant(const glue::Layout& layout, const void* value) {
  const glue::Contents opaque{glue::Contents::Kind::Opaque, layout.hostSize};
  return spellValue(layout.contents != nullptr ? *layout.contents : opaque,
                    static_cast<const std::byte*>(value));
}

}  // namespace

LiveName nameLive(const Check& check) {
  if (check.layout->form == Form::Choice) return nameFunction(functionAt(check.data));
  if (check.layout->form == Form::Constant) {
    const std::string value = spellConstant(*check.layout, check.data);
    return {value, value};
  }
  if (check.data == nullptr) return {"null", "null"};
  if (check.type == nullptr) return {"not null", ""};
  return nameClass(glue::identityOf(*check.type).c_str());
}

std::string nameExpected(const glue::Layout& layout) {
  if (layout.form == Form::Null) return "null";
  if (layout.form == Form::Constant) return spellConstant(layout, layout.expected);
  if (layout.form != Form::Set && layout.form != Form::Choice)
    return layout.bound != nullptr ? nameBound(layout.bound) : "an object";
  std::string text;
  for (const glue::Case& option : layout.cases) text += (text.empty() ? "" : ", ") + nameBound(option.bound);
  return text;
}

}  // namespace inlay::runtime
