#include "emit/glue/names.hpp"

#include "emit/glue/macros.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// The host's compiler then reports a mistake in `code` at the extent's place in the configuration.
std::string atItsLine(const Extent& extent, const std::string& code) {
  if (extent.location.file == nullptr) return code;
  return "#line " + std::to_string(extent.location.line) + " " + stringLiteral(extent.location.file->path) +
         "\n" + code + "#line 1 \"<inlay's glue>\"\n";
}

/// The advice on something that only an unlisted source has.
std::string listOr(const char* otherwise) {
  return std::string("list a source that has it, in CMake under SOURCES and with its library's flags; or ") +
         otherwise;
}

Diagnostic cannotName(const std::string& name, Location location) {
  if (name == "lambda") {
    return {location,
            "the host cannot identify this lambda, so a launch cannot check it",
            {{{}, listOr("give it a name outside any function, or use a named functor")}}};
  }
  return {
      location,
      "the host glue cannot name " + quote(name),
      {{{},
        location.inUserCode()
            ? listOr("declare it, without 'static' and outside any function, where a listed source sees it")
            : "include its header in a listed source"}}};
}

}  // namespace

std::string GlueNames::expose(std::size_t source, const char* kind, const std::string& argument) {
  File& file = files_.at(source);
  const std::string key =
      space_ + "::Source" + std::to_string(source) + ", " + std::to_string(file.exposed.size());
  const auto [entry, isNew] = file.exposed.try_emplace(argument, "exposed(inlay::glue::Key<" + key + ">{})");
  if (isNew)
    file.exposures +=
        std::string("template struct inlay::glue::") + kind + "<" + key + ", " + argument + ">;\n";
  return entry->second;
}

std::string GlueNames::typeOf(const HostName& name) {
  return "decltype(" + expose(name.source, "ExposeType", name.spelling) + ")::type";
}

std::string GlueNames::addressOf(const HostAddress& target) {
  return expose(target.name.source, "ExposeAddress",
                "static_cast<" + target.pointerType + ">(&" + target.name.spelling + ")");
}

std::string GlueNames::addressOf(const HostName& name) {
  return name.isMember ? expose(name.source, "ExposeAddress", "&" + name.spelling)
                       : "std::addressof(::" + name.spelling + ")";
}

std::string GlueNames::defineHostType(std::size_t source, const std::string& initializer) {
  const auto [entry, isNew] =
      defined_.try_emplace({source, initializer}, "type" + std::to_string(defined_.size()));
  if (isNew) {
    const std::string declaration = "extern const inlay::glue::HostType " + entry->second;
    declarations_ += declaration + ";\n";
    files_.at(source).definitions +=
        "constinit const inlay::glue::HostType " + entry->second + "{" + initializer + "};\n";
  }
  return "&" + entry->second;
}

std::string GlueNames::defineFunction(std::size_t source, const std::string& result,
                                      const std::string& parameters, const std::string& body) {
  const auto [entry, isNew] =
      defined_.try_emplace({source, body}, "function" + std::to_string(defined_.size()));
  if (isNew) {
    const std::string declaration = result + " " + entry->second + "(" + parameters + ")";
    declarations_ += declaration + ";\n";
    files_.at(source).definitions += declaration + " {\n" + body + "}\n";
  }
  return entry->second;
}

void GlueNames::refuseUnnamed(const std::string& name, Location location) {
  diagnostics_.error(cannotName(name, location));
}

void GlueNames::refuseType(const char* what, Location location) {
  Diagnostic problem = cannotName("", location);
  problem.text = std::string("the host glue cannot name the type of ") + what;
  diagnostics_.error(problem);
}

std::string GlueNames::targetReader(const Record& holder) {
  const HostName owner = hostNames_.hostOwner(holder);
  const HostName target = hostNames_.hostName(holder);
  if (owner.spelling.empty()) refuseUnnamed(holder.origin->ancestors.at(0)->displayName, holder.location);
  if (target.spelling.empty() || holder.origin->fields.at(0)->type->is(TypeKind::Selector))
    return defineHostType(owner.source, ".read = inlay::glue::readAnyTarget<" + typeOf(owner) + ">");
  return defineHostType(owner.source,
                        ".read = inlay::glue::readTarget<" + typeOf(owner) + ", " + typeOf(target) + ">");
}

std::string GlueNames::functionId(const Function& function, Need need) {
  if (const std::string identity = hostNames_.hostIdentity(function); !identity.empty())
    return defineHostType(0, ".name = " + stringLiteral(identity));
  const HostAddress address = hostNames_.hostFunction(function);
  if (address.name.spelling.empty()) {
    Diagnostic problem = cannotName(function.displayName, function.location);
    if (need == Need::Required) diagnostics_.error(problem);
    if (function.displayName != "lambda") problem.text += ", so a launch cannot pass it";
    if (need == Need::Wanted) diagnostics_.warning(problem);
    return "";
  }
  const std::string getter = defineFunction(
      address.name.source, "inlay::glue::FunctionAddress", "",
      "  return reinterpret_cast<inlay::glue::FunctionAddress>(" + addressOf(address) + ");\n");
  return defineHostType(address.name.source,
                        ".name = " + stringLiteral(function.displayName) + ", .address = " + getter);
}

std::string GlueNames::keyOf(const Function& function) {
  const HostAddress address = hostNames_.hostFunction(function);
  if (address.name.spelling.empty()) refuseUnnamed(function.displayName, function.location);
  return defineFunction(address.name.source, "inlay::glue::EntryKey", "",
                        "  return inlay::glue::keyOf(" + addressOf(address) + ");\n");
}

std::string GlueNames::reader(const HostType& host, Location location) {
  if (host.kind == HostType::Kind::Function) {
    if (host.name.spelling.empty()) refuseType("this std::function", location);
    return defineHostType(host.name.source, ".read = inlay::glue::readFunction<" + typeOf(host.name) + ">");
  }
  if (host.kind == HostType::Kind::Value) return captureReader();  // a pointer to a function
  if (host.storage != HostType::Storage::Contiguous) {
    if (host.name.spelling.empty()) refuseType("this container", location);
    const bool isTable = host.storage == HostType::Storage::Slots;
    const std::string gather = isTable ? "Slots" : host.storage == HostType::Storage::Bits ? "Bits" : "Nodes";
    const std::string container = "<" + typeOf(host.name) + ">";
    return defineHostType(host.name.source, std::string(".read = inlay::glue::count") +
                                                (isTable ? "Slots" : "Elements") + container +
                                                ", .gather = inlay::glue::gather" + gather + container);
  }
  const bool isRaw = host.kind == HostType::Kind::Pointer || host.kind == HostType::Kind::Reference;
  const HostType& named = isRaw ? host.element.at(0) : host;
  if (named.name.spelling.empty() && named.standIn.empty()) {
    diagnostics_.error(location, "the host glue cannot name this type, whose allocator or deleter has state",
                       "declare it in a header that a listed source includes");
  }
  const char* function = isRaw                                    ? "readPointer"
                         : host.kind == HostType::Kind::Container ? "readContainer"
                                                                  : "readSmartPointer";
  // A class that this source only declares is defined in another, whose glue can tell whether it is
  // polymorphic.
  const bool isIncomplete =
      host.kind == HostType::Kind::SmartPointer && host.element.at(0).name.source != host.name.source;
  const bool usesStandIn =
      named.name.spelling.empty() || (host.kind == HostType::Kind::SmartPointer && !named.standIn.empty() &&
                                      (isIncomplete || host.element.at(0).name.spelling.empty()));
  return defineHostType(named.name.source, std::string(".read = inlay::glue::") + function + "<" +
                                               (usesStandIn ? named.standIn : typeOf(named.name)) + ">");
}

std::string GlueNames::objectReader(const HostType& host) {
  return defineHostType(host.name.source,
                        ".read = inlay::glue::readObject<" +
                            (host.name.spelling.empty() ? host.standIn : typeOf(host.name)) + ">");
}

std::string GlueNames::typeId(const Record& record) {
  const HostName name = hostNames_.hostName(record);
  if (name.mangled.empty()) refuseUnnamed(record.displayName, record.location);
  if (name.spelling.empty()) return defineHostType(name.source, ".name = " + stringLiteral(name.mangled));
  return defineHostType(
      name.source, ".type = &typeid(" + typeOf(name) + ")" + (name.isInternal ? ", .internal = true" : ""));
}

void GlueNames::checkLayout(const Record& record) {
  const HostName name = hostNames_.hostName(record);
  if (name.spelling.empty() || !defined_.try_emplace({name.source, name.spelling}).second) return;
  const std::string type = typeOf(name);
  files_.at(name.source).definitions += "static_assert(sizeof(" + type +
                                        ") == " + std::to_string(record.hostSize) + " && alignof(" + type +
                                        ") == " + std::to_string(record.hostAlignment) + ",\n              " +
                                        stringLiteral("this compiler lays out " + quote(record.displayName) +
                                                      " differently from how inlay parsed it") +
                                        ");\n";
}

// The blank line ends a comment in the expression, even one with a final backslash.
std::string GlueNames::evaluation(const Extent& extent, std::size_t source) const {
  if (extent.expression == Addition::kUnknown)
    diagnostics_.error(extent.location, "this extent is still to be filled in",
                       "write the number of elements in the place of TODO");
  const HostMacros& macros = hostNames_.macros(source);
  return "  return inlay::glue::countOf(\n" + restoreMacros(macros) +
         atItsLine(extent, extent.expression + "\n\n") + hideMacros(macros) + "  );\n";
}

std::string GlueNames::memberExtent(const Extent& extent, const Field& field, std::ptrdiff_t baseOffset) {
  const HostName owner = hostNames_.hostName(*field.parent);
  if (owner.spelling.empty()) {
    diagnostics_.error(
        extent.location,
        "the host glue cannot name " + quote(field.parent->displayName) +
            ", so it cannot evaluate this extent",
        listOr("include its header in a listed source. It is defined at ") + field.parent->location.brief());
    return "nullptr";
  }
  std::string body = "  [[maybe_unused]] const auto& inlay_self = *static_cast<const " + typeOf(owner) +
                     "*>(static_cast<const void*>(static_cast<const char*>(inlay_owner) + " +
                     std::to_string(baseOffset) + "));\n";
  for (auto [name, member] : hostNames_.hostMembers(*field.parent, identifiersIn(extent.expression))) {
    member.name.source = owner.source;
    if (member.isBitField) {
      body += atItsLine(extent, "  [[maybe_unused]] const auto " + name + " = +inlay_self." + name + ";\n");
      continue;
    }
    const bool isStatic = member.pointerType.find("::*") == std::string::npos;
    const std::string access = !member.constant.empty() ? member.constant
                               : isStatic ? "(*" + addressOf(member) + ")"
                                          : "(inlay::glue::ownerOf(inlay_self, " + addressOf(member) + ").*" +
                                                addressOf(member) + ")";
    body += member.isFunction ? "  [[maybe_unused]] const auto " + name +
                                    " = [&](auto... inlay_arguments) -> decltype(auto) { return " + access +
                                    "(inlay_arguments...); };\n"
                              : "  [[maybe_unused]] const auto& " + name + " = " + access + ";\n";
  }
  return defineFunction(owner.source, "std::size_t", "const void* inlay_owner",
                        body + evaluation(extent, owner.source));
}

std::string GlueNames::parameterExtent(const Extent& extent, const Function& entry) {
  if (extent.global != nullptr) {
    const std::size_t source = hostNames_.hostName(*extent.global).source;
    return defineFunction(source, "std::size_t", "const void*", evaluation(extent, source));
  }
  const std::vector<std::string> mentioned = identifiersIn(extent.expression);
  const std::size_t source = hostNames_.hostFunction(entry).name.source;
  std::string body;
  for (std::size_t i = 0; i < entry.parameters.size(); ++i) {
    const Variable& parameter = *entry.parameters[i];
    const auto name = std::ranges::find(mentioned, parameter.name, inAscii);
    if (name == mentioned.end()) continue;
    const HostType host = hostNames_.hostType(parameter);
    HostName type = (host.kind == HostType::Kind::Reference ? host.element.at(0) : host).name;
    type.source = source;
    body += "  [[maybe_unused]] const auto& " + *name + " = *static_cast<const " + typeOf(type) +
            "*>(static_cast<const void* const*>(inlay_arguments)[" + std::to_string(i) + "]);\n";
  }
  return defineFunction(source, "std::size_t", "[[maybe_unused]] const void* inlay_arguments",
                        body + evaluation(extent, source));
}

std::string GlueNames::address(const Variable& global) {
  if (global.accessor != nullptr) {
    const HostAddress accessor = hostNames_.hostFunction(*global.accessor);
    return defineFunction(accessor.name.source, "const void*", "",
                          "  return inlay::glue::resultOf<" + addressOf(accessor) + ">();\n");
  }
  const HostName name = hostNames_.hostName(global);
  if (!name.spelling.empty())
    return defineFunction(
        name.source, "const void*", "",
        "  return const_cast<const void*>(static_cast<const volatile void*>(" + addressOf(name) + "));\n");
  diagnostics_.error(
      global.location,
      "the host glue cannot name " + quote(global.name) + ", whose value a kernel needs at each launch",
      listOr("make it constexpr, or declare it without 'static' where a listed source sees it"));
  return "nullptr";
}

std::string GlueNames::checkedAddress(const Variable& global) {
  const HostName name = hostNames_.hostName(global);
  if (name.spelling.empty() || name.isInternal) return "";
  const auto [entry, isNew] =
      defined_.try_emplace({name.source, "&" + name.spelling}, "initial" + std::to_string(defined_.size()));
  if (isNew) {
    File& file = files_.at(name.source);
    file.definitions += "constinit static inlay::glue::InitialValue<sizeof(*" + addressOf(name) + ")> " +
                        entry->second + ";\n";
    file.atStartup += "  " + entry->second + ".remember(" + addressOf(name) + ");\n";
  }
  return defineFunction(name.source, "const void*", "",
                        "  return " + entry->second + ".check(" + addressOf(name) + ", " +
                            stringLiteral(name.spelling) + ");\n");
}

void GlueNames::registerEntry(const Function& entry, const std::string& table) {
  declarations_ += "extern const inlay::glue::EntryPoint " + table + ";\n";
  const HostAddress function = hostNames_.hostFunction(entry);
  if (const std::string identity = function.name.spelling.empty() ? hostNames_.hostIdentity(entry) : "";
      !identity.empty()) {
    files_.at(0).atStartup +=
        "  inlay::glue::registerEntryPoint(" + stringLiteral(identity) + ", " + table + ");\n";
    return;
  }
  if (function.name.spelling.empty()) {
    return diagnostics_.error(
        entry.location, "the host glue cannot name the entry point " + quote(entry.displayName),
        "declare it, and its template arguments, outside any function, where a listed source sees them; "
        "in place of a lambda's type, use a named functor");
  }
  const std::string address = addressOf(function);
  files_.at(function.name.source).atStartup +=
      "  inlay::glue::registerEntryPoint(inlay::glue::keyOf(" + address + "), " + table + ");\n";
}

std::string GlueNames::definitions(std::size_t source) const {
  const File& file = files_.at(source);
  std::string text = "namespace " + space_ + " {\nstruct Source" + std::to_string(source) + ";\n" +
                     declarations_ + "}\n\n" + file.exposures + "\nnamespace " + space_ + " {\n";
  text += file.definitions;
  // Before the program's own constructors, any of which may launch a kernel.
  if (!file.atStartup.empty())
    text += "__attribute__((constructor(101))) static void start() {\n" + file.atStartup + "}\n";
  return text + "}\n";
}

}  // namespace inlay
