// An object graph that is uploaded once for many launches.
#pragma once

#include <memory>

namespace inlay {
namespace detail {

/// The uploads of one Resident.
class ResidentState;

std::shared_ptr<ResidentState> makeResidentState();
void dropUploads(ResidentState& state);

struct ResidentAccess;

}  // namespace detail

/// Stands for a host object, and all that it leads to, in launches that only read it. The first launch with
/// each kernel uploads it, and later ones neither walk nor copy it. Copies of a Resident share the uploads.
template <class T>
class Resident {
 public:
  /// `graph` must outlive this object.
  explicit Resident(const T& graph) : graph_(std::addressof(graph)) {}
  explicit Resident(const T&&) = delete;

  // There is no move, so no Resident is ever empty.
  Resident(const Resident&) = default;
  Resident& operator=(const Resident&) = default;

  const T& get() const { return *graph_; }

  /// Drops the uploads, so that the next launch sees the graph as it is then.
  void refresh() { detail::dropUploads(*state_); }

 private:
  friend struct detail::ResidentAccess;

  const T* graph_;
  std::shared_ptr<detail::ResidentState> state_ = detail::makeResidentState();
};

namespace detail {

struct ResidentAccess {
  template <class T>
  static ResidentState& state(const Resident<T>& resident) {
    return *resident.state_;
  }
};

}  // namespace detail
}  // namespace inlay
