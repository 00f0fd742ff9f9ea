// How launches and `verify` hold a kernel that `specialize` has made.
#pragma once

#include <utility>

namespace inlay::detail {

class Specialization;

void retain(const Specialization& kernel) noexcept;
void release(const Specialization& kernel) noexcept;

/// Like a std::shared_ptr, but it may be part of a constant, which `launch` is.
class SharedSpecialization {
 public:
  constexpr SharedSpecialization(const Specialization* kernel = nullptr) : kernel_(kernel) {
    if (kernel_ != nullptr) retain(*kernel_);
  }
  // There is no move, so no kernel is ever empty.
  constexpr SharedSpecialization(const SharedSpecialization& other) : SharedSpecialization(other.kernel_) {}
  constexpr SharedSpecialization& operator=(SharedSpecialization other) {
    std::swap(kernel_, other.kernel_);
    return *this;
  }
  constexpr ~SharedSpecialization() {
    if (kernel_ != nullptr) release(*kernel_);
  }

  constexpr const Specialization* get() const { return kernel_; }

 private:
  const Specialization* kernel_;
};

/// The base of every specialised kernel of an entry point.
template <auto entry>
class KernelOf {
 public:
  const SharedSpecialization& made() const { return made_; }

 protected:
  explicit KernelOf(const SharedSpecialization& made) : made_(made) {}

 private:
  SharedSpecialization made_;
};

}  // namespace inlay::detail
