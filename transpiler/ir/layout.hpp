// Where the device's compiler puts the members of the structs that the .cu prints.
#pragma once

#include <cstddef>
#include <map>

#include "ir/type.hpp"

namespace inlay {

struct Layout {
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::size_t dataSize = 0;  // without the padding that a derived class may use
  bool isPod = true;
  bool isEmpty = false;
  std::map<const Field*, std::size_t> fieldBits = {};
  std::map<const Record*, std::size_t> baseOffsets = {};
};

Layout layoutOf(const Type* type);
Layout layoutOf(const Record& record);

struct MemberPlace {
  const Field* field;
  std::size_t offset;
};

/// The record's own form of a member that it has or inherits.
std::optional<MemberPlace> findMember(const Record& record, const Field& member);

/// The static shared memory of a block that uses these variables.
std::size_t sharedBytesOf(const std::vector<Variable*>& variables);

/// Every member is where the host has it.
bool matchesHost(const Type* type);

/// Has members that take room, at any depth.
bool hasState(const Type* type);

}  // namespace inlay
