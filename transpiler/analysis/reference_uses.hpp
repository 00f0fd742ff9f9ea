// What a function does with the object behind a reference parameter, byte by byte.
#pragma once

#include <bitset>
#include <optional>

#include "ir/tree.hpp"

namespace inlay {

/// A bit for each of the first bytes of an object.
using Bytes = std::bitset<32>;

/// A place as the object that holds it and an offset, through members and constant subscripts.
struct PartOf {
  explicit PartOf(Expr*& place);

  /// Those of the whole that belong to the part, which `within` are of that.
  [[nodiscard]] Bytes inWhole(Bytes within) const { return within << offset; }

  Expr** whole;
  std::size_t offset = 0;
};

Bytes allBytesOf(const Type* type);

/// The bytes that each call reads or writes. Nothing if it may learn the address, other than to return the
/// reference, or has a subscript that varies.
std::optional<Bytes> bytesSurelyUsed(Function& callee, const Variable& reference);

}  // namespace inlay
