#pragma once

#include "analysis/points_to.hpp"

namespace inlay {

/// Whether it is the host's, and not behind a pointer that has been refused.
inline bool isUploaded(const Object& object) {
  return object.isHosts() && (object.upload == nullptr || object.upload->element != nullptr);
}

/// What such an object is, or is part of.
inline const Transfer& wholeOf(const Object& object) {
  return object.upload != nullptr ? *object.upload->element : *object.argument->transfer;
}

/// Whether an address of `whole` is also that of a `part`, both on the host and on the device.
bool startsWith(const Transfer& whole, const Transfer& part);

/// The kernel compares the addresses of two of the host's objects. If they may be one memory on the host but
/// have two forms on the device, a launch must look.
void noteCompared(HostAccesses& accesses, const Object& left, const Object& right);

}  // namespace inlay
