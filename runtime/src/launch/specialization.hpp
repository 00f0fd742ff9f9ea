// What a launch asks of a specialised kernel. The library inlay_specialize answers.
#pragma once

#include <atomic>

#include "inlay/specialization.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::detail {

/// A launch walks its arguments as for the generic kernel, whose layouts the specialised code shares.
class Specialization {
 public:
  struct Code {
    const glue::EntryPoint* entry;  // has one kernel, which takes `table` after the generic one's arguments
    const void* table;
  };

  virtual ~Specialization() = default;

  virtual std::size_t leadingCount() const = 0;
  /// Stand-ins for the leading arguments, and then `later`.
  virtual runtime::Scratch<HostArgument> withLeading(std::span<const HostArgument> later) const = 0;
  /// What the device would get for a leading argument. Null unless those fit this variant.
  virtual const std::vector<std::byte>* imageOf(const glue::Kernel& generic, std::size_t position) const = 0;
  /// Throws if that cannot take the later arguments.
  virtual Code codeFor(const runtime::Snapshot& snapshot) const = 0;

 private:
  friend void retain(const Specialization& kernel) noexcept;
  friend void release(const Specialization& kernel) noexcept;

  mutable std::atomic<std::size_t> owners_ = 0;
};

}  // namespace inlay::detail
