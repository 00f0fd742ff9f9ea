// Kernels, and how their arguments get from the host to the device.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "ast/sources.hpp"

namespace inlay {

/// How one host value becomes a device value. The forms are those of glue::Form.
struct Transfer {
  enum class Form : std::uint8_t { Bytes, Record, Array, Embedded, Null, Pointer, Sequence };
  struct Member {
    const Field* field;
    std::vector<const Record*> bases;  // the way from the record to the base that has the field
    std::size_t hostOffset;            // of that base
    Transfer* transfer;
  };

  Form form = Form::Bytes;
  const Type* type = nullptr;  // on the device
  HostType host;
  std::string path;                   // as bindings spell it
  const void* declaration = nullptr;  // the imported member or parameter that it is, or is part of
  std::vector<Member> members;
  Transfer* element = nullptr;  // behind a Pointer or a Sequence it may be an ancestor
  const Extent* extent = nullptr;
  bool indexed = false;
  bool written = false;
  bool repeated = false;
};

struct Argument {
  Variable* source = nullptr;     // the entry point's parameter, or a global
  Variable* parameter = nullptr;  // the kernel's; null once it is known to need none
  Transfer* transfer = nullptr;   // of a reference, what it refers to; null if the device has no form for it
  bool byAddress = false;         // the object goes to device memory instead of into the parameters
  bool written = false;
  bool repeated = false;
  bool isScratch = false;  // each thread writes a copy of its own

  /// For a reference to an interface, the class that the kernel was made for.
  [[nodiscard]] const Record* boundClass() const {
    const Record* record = source->type->isReference() && transfer->form == Transfer::Form::Record
                               ? transfer->type->record
                               : nullptr;
    return record != nullptr && record->isPolymorphic ? record : nullptr;
  }
  [[nodiscard]] bool isReference() const {
    return source->type->isReference() || source->storage == Storage::Host;
  }
};

/// An entry point under one set of bindings.
struct Kernel {
  Function* entry = nullptr;  // as imported
  std::string variant;
  Function* function = nullptr;
  std::vector<Argument> arguments;
  std::vector<std::unique_ptr<Transfer>> transfers;
  std::vector<Variable*> assumedConstant;  // globals that a launch must find unchanged
  const Type* result = nullptr;
  bool isParallel = false;
};

using Kernels = std::vector<Kernel>;

}  // namespace inlay
