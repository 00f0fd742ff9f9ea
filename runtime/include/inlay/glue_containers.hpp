// How glue reads the containers whose elements do not lie side by side.
#pragma once

#include <functional>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "inlay/glue.hpp"

namespace inlay::glue {

template <class Container>
View countElements(const void* value) {
  const auto& container = *static_cast<const Container*>(value);
  if constexpr (requires { container.size(); }) {
    return {value, container.size(), nullptr};
  } else {
    return {value, static_cast<std::size_t>(std::distance(container.begin(), container.end())), nullptr};
  }
}

template <class Container>
void gatherNodes(const void* value, Gatherer& out) {
  const typename Container::value_type* first = nullptr;
  std::size_t count = 0;
  for (const auto& element : *static_cast<const Container*>(value)) {
    if (count != 0 && std::addressof(element) != first + count) out.add(first, std::exchange(count, 0));
    if (count++ == 0) first = std::addressof(element);
  }
  if (count != 0) out.add(first, count);
}

template <class Container>
void gatherBits(const void* value, Gatherer& out) {
  const auto& bits = *static_cast<const Container*>(value);
  const std::vector<unsigned char> bytes(bits.begin(), bits.end());
  out.addCopies(bytes.data(), bytes.size());
}

template <class Container>
View countSlots(const void* value) {
  return {value, slotsFor(static_cast<const Container*>(value)->size()), nullptr};
}

/// The table of builtins::Hashed.
template <class Container>
void gatherSlots(const void* value, Gatherer& out) {
  const auto& container = *static_cast<const Container*>(value);
  const auto keyOf = [](const auto& element) -> const auto& {
    if constexpr (requires { typename Container::mapped_type; }) {
      return element.first;
    } else {
      return element;
    }
  };
  std::vector<unsigned> slots(slotsFor(container.size()));
  const typename Container::key_type* last = nullptr;
  unsigned position = 0;
  for (const auto& element : container) {
    ++position;
    if (last != nullptr && container.key_eq()(*last, keyOf(element))) continue;
    last = std::addressof(keyOf(element));
    std::size_t slot = firstSlot(container.hash_function()(*last), slots.size());
    while (slots[slot] != 0) slot = (slot + 1) % slots.size();
    slots[slot] = position;
  }
  out.addCopies(slots.data(), slots.size());
}

#ifdef __GLIBCXX__
/// For a target whose type glue cannot name, which std::function::target would need.
template <class Function>
View readAnyTarget(const void* value) {
  // NOLINTNEXTLINE(*-cstyle-cast): no other cast gets to a private base
  const auto* function = (const std::_Function_base*)static_cast<const Function*>(value);
  std::_Any_data target;
  function->_M_manager(target, function->_M_functor, std::__get_functor_ptr);
  return {target._M_access<const void*>(), 1, nullptr};
}
#endif

}  // namespace inlay::glue
