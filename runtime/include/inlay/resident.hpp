// An object graph that stays on the device for many launches.
#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>

namespace inlay {
namespace detail {

/// The uploads of one Resident.
class ResidentState;

/// The elements of a graph that is a contiguous container, as they are now.
struct ResidentElements {
  const void* data = nullptr;
  std::size_t count = 0;
  std::size_t bytes = 0;
};

std::shared_ptr<ResidentState> makeResidentState(const void* graph, ResidentElements (*elements)(const void*),
                                                 bool isWritable);
void refresh(ResidentState& state);
void download(ResidentState& state);
void discard(ResidentState& state);

struct ResidentAccess;

}  // namespace detail

/// Stands for a host object, and all that it leads to, in launches. The first launch with each kernel uploads
/// it, and later ones neither walk nor copy it. Copies of a Resident share the uploads, and the last to be
/// destroyed downloads what has changed.
template <class T>
class Resident {
 public:
  /// `graph` must outlive this object. Launches may write it unless it is const.
  explicit Resident(const T& graph) : Resident(graph, false) {}
  explicit Resident(T& graph)
    requires(!std::is_const_v<T>)
      : Resident(graph, true) {}
  explicit Resident(const T&&) = delete;

  // There is no move, so no Resident is ever empty.
  Resident(const Resident&) = default;
  Resident& operator=(const Resident&) = default;

  const T& get() const { return *graph_; }

  /// Brings what launches have changed to the host's objects. The graph stays on the device.
  void download() { detail::download(*state_); }

  /// Drops the uploads, so that the next launch sees the graph as it is then. Throws Error if changes would
  /// be lost.
  void refresh() { detail::refresh(*state_); }

  /// Drops the uploads together with their changes.
  void discard() { detail::discard(*state_); }

 private:
  friend struct detail::ResidentAccess;

  Resident(const T& graph, bool isWritable)
      : graph_(std::addressof(graph)), state_(detail::makeResidentState(graph_, elementsOf, isWritable)) {}

  static detail::ResidentElements elementsOf([[maybe_unused]] const void* graph) {
    if constexpr (requires(const T& range) { std::span(range); }) {
      const std::span elements(*static_cast<const T*>(graph));
      return {static_cast<const void*>(elements.data()), elements.size(), elements.size_bytes()};
    } else {
      return {};
    }
  }

  const T* graph_;
  std::shared_ptr<detail::ResidentState> state_;
};

template <class T>
Resident(T&) -> Resident<std::remove_const_t<T>>;
template <class T>
Resident(const T&) -> Resident<T>;
template <class T>
Resident(Resident<T>&) -> Resident<T>;
template <class T>
Resident(const Resident<T>&) -> Resident<T>;

namespace detail {

struct ResidentAccess {
  template <class T>
  static ResidentState& state(const Resident<T>& resident) {
    return *resident.state_;
  }

  /// A launch that would write a const graph is refused.
  template <class T>
  static T& graph(const Resident<T>& resident) {
    return const_cast<T&>(resident.get());
  }
};

}  // namespace detail
}  // namespace inlay
