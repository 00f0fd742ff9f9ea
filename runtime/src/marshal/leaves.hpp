// The plain values within a range.
#pragma once

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Host bytes that the kernel depends on as they are.
struct Leaf {
  const glue::Layout* layout;  // Bytes or Constant
  const std::byte* host;
  std::size_t image;  // offset in Snapshot::bytes, unless it is a Constant

  bool isConstant() const { return layout->form == glue::Form::Constant; }
  std::size_t size() const { return isConstant() ? layout->hostSize : layout->deviceSize; }
};

template <class Visitor>
void forEachLeaf(const glue::Layout& layout, const std::byte* host, std::size_t image, bool copied,
                 const Visitor& visit) {
  copied = copied && layout.deviceSize != 0;
  if (layout.form == glue::Form::Constant || (layout.form == glue::Form::Bytes && copied)) {
    visit(Leaf{&layout, host, image});
  } else if (layout.form == glue::Form::Record) {
    for (const glue::Member& member : layout.members)
      forEachLeaf(*member.layout, host + member.hostOffset, image + member.deviceOffset, copied, visit);
  } else if (layout.form == glue::Form::Array) {
    const glue::Layout& element = *layout.element;
    for (std::size_t i = 0; i < layout.count; ++i)
      forEachLeaf(element, host + i * element.hostSize, image + i * element.deviceSize, copied, visit);
  }
}

/// For a range that is not plain. What its values lead to are ranges of their own. Reads no host memory.
template <class Visitor>
void forEachLeaf(const Range& range, const Visitor& visit) {
  const glue::Layout& element = *range.element;
  for (std::size_t i = 0; i < range.count && !range.gathered; ++i) {
    forEachLeaf(element, range.host + i * element.hostSize, range.image + i * element.deviceSize,
                range.hasImage(), visit);
  }
}

}  // namespace inlay::runtime
