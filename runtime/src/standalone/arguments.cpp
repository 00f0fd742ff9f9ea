#include "standalone/arguments.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "inlay/error.hpp"

namespace inlay::runtime::standalone {
namespace {

using detail::PlainType;
using detail::StandaloneArgument;
using Given = StandaloneArgument::Given;
using Kind = PlainType::Kind;

static_assert(std::endian::native == std::endian::little, "a narrow integer is the start of a wide one");

std::string spell(const PlainType& type) {
  const std::string bits = std::to_string(8 * type.size);
  switch (type.kind) {
    case Kind::Signed: return "int" + bits + "_t";
    case Kind::Unsigned: return "uint" + bits + "_t";
    case Kind::Bool: return "bool";
    case Kind::Floating: return type.size == 4 ? "float" : type.size == 8 ? "double" : "long double";
    case Kind::Opaque: return "void";
    default: return "{" + std::to_string(type.size) + " bytes}";
  }
}

std::string spell(const StandaloneArgument& argument) {
  if (argument.given == Given::Null) return "nullptr";
  if (argument.given != Given::Value)
    return (argument.given == Given::Buffer ? "a Buffer<" : "a const Buffer<") + spell(argument.type) + ">";
  if (argument.type.kind == Kind::Record)
    return "a struct of " + std::to_string(argument.type.size) + " bytes";
  char digits[64];
  char* end = argument.type == detail::plainTypeOf<float>()
                  ? std::to_chars(digits, std::end(digits), static_cast<float>(argument.number)).ptr
              : argument.type.kind == Kind::Floating
                  ? std::to_chars(digits, std::end(digits), static_cast<double>(argument.number)).ptr
                  : std::to_chars(digits, std::end(digits), argument.number, std::chars_format::fixed).ptr;
  return "the " + spell(argument.type) + ' ' + std::string(digits, end);
}

/// An integer must stay as it is. A floating-point number may be rounded, but not to infinity.
template <class Target>
bool storeFloating(const StandaloneArgument& argument, Room& room) {
  const auto value = static_cast<Target>(argument.number);
  std::memcpy(room.data(), &value, sizeof(value));
  if (argument.type.kind != Kind::Floating) return value == argument.number;
  return std::isinf(value) == std::isinf(argument.number);
}

bool storeInteger(long double number, const PlainType& type, Room& room) {
  const int bits = type.kind == Kind::Bool ? 1 : static_cast<int>(8 * type.size);
  const long double end = std::ldexp(1.0L, type.kind == Kind::Signed ? bits - 1 : bits);
  if (number >= end || number < (type.kind == Kind::Signed ? -end : 0)) return false;
  room[0] = number < 0 ? static_cast<std::int64_t>(number) : static_cast<std::uint64_t>(number);
  return true;
}

/// Structs are known only by their size, so a Buffer<float> of pairs is no float2*, but a Buffer<Pair> is.
bool areAlike(const PlainType& given, const PlainType& wanted) {
  if (wanted.kind == Kind::Opaque) return true;
  return given.kind == Kind::Record || wanted.kind == Kind::Record ? given.size == wanted.size
                                                                   : given == wanted;
}

}  // namespace

std::string spell(const Parameter& parameter) {
  if (parameter.form == Parameter::Form::Value) return spell(parameter.type);
  const std::string element = (parameter.isConst ? "const " : "") + spell(parameter.type);
  return parameter.form == Parameter::Form::Pointer ? element + '*' : "Span<" + element + '>';
}

const void* convert(const StandaloneArgument& argument, const Parameter& parameter, Room& room) {
  const auto require = [&](bool condition, const char* why = "") {
    if (!condition) throw Error("is " + spell(argument) + ", but the parameter is " + spell(parameter) + why);
  };

  if (parameter.form != Parameter::Form::Value) {
    require(argument.given != Given::Value, ", which takes a Buffer or nullptr");
    require(argument.given == Given::Null || areAlike(argument.type, parameter.type));
    require(argument.given != Given::ConstBuffer || parameter.isConst,
            ", through which the kernel may write");
    room = {reinterpret_cast<std::uintptr_t>(argument.data), argument.count};
    require(room[0] % parameter.alignment == 0, ", and the Buffer's address is not aligned for it");
    return room.data();
  }

  require(argument.given == Given::Value);
  if (argument.type == parameter.type) return argument.data;
  require(argument.type.kind != Kind::Record && parameter.type.kind != Kind::Record);
  if (parameter.type.kind != Kind::Floating) {
    require(argument.type.kind != Kind::Floating, ", which takes only integers");
    require(storeInteger(argument.number, parameter.type, room), ", which cannot hold it");
  } else {
    require(parameter.size == sizeof(float) ? storeFloating<float>(argument, room)
                                            : storeFloating<double>(argument, room),
            ", which cannot hold it");
  }
  return room.data();
}

}  // namespace inlay::runtime::standalone
