// The values within a range that lead no further.
#pragma once

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Host bytes that the kernel depends on as they are, or a pointer that it may assign.
struct Leaf {
  const glue::Layout* layout;
  const std::byte* host;
  std::size_t image;   // offset in Snapshot::bytes, unless it is a Constant
  std::size_t offset;  // as in a Place

  bool isConstant() const { return layout->form == glue::Form::Constant; }
  bool isPointer() const { return layout->form == glue::Form::Pointer || layout->form == glue::Form::Set; }
  std::size_t size() const { return isConstant() ? layout->hostSize : layout->deviceSize; }
};

template <class Visitor>
void forEachLeaf(const Leaf& whole, bool copied, bool withPointers, const Visitor& visit) {
  const glue::Layout& layout = *whole.layout;
  copied = copied && layout.deviceSize != 0;
  const auto visitPart = [&](const glue::Layout* part, std::size_t hostOffset, std::size_t deviceOffset) {
    forEachLeaf({part, whole.host + hostOffset, whole.image + deviceOffset, whole.offset + hostOffset},
                copied, withPointers, visit);
  };
  if (layout.form == glue::Form::Record) {
    for (const glue::Member& member : layout.members)
      visitPart(member.layout, member.hostOffset, member.deviceOffset);
  } else if (layout.form == glue::Form::Array) {
    for (std::size_t i = 0; i < layout.count; ++i)
      visitPart(layout.element, i * layout.element->hostSize, i * layout.element->deviceSize);
  } else if (whole.isConstant() ||
             (copied && (layout.form == glue::Form::Bytes || (withPointers && whole.isPointer())))) {
    visit(whole);
  }
}

/// For a range that is not plain. What its values lead to are ranges of their own. Reads no host memory.
template <class Visitor>
void forEachLeaf(const Snapshot& snapshot, const Range& range, const Visitor& visit) {
  const glue::Layout& element = *range.element;
  // An argument that the device gets by address is the object itself on the host.
  const bool withPointers =
      snapshot.relinks && (range.kind != Range::Kind::Parameter || element.form == glue::Form::Record ||
                           element.form == glue::Form::Array || element.isAssigned);
  for (std::size_t i = 0; i < range.count && !range.gathered; ++i) {
    forEachLeaf(
        {&element, snapshot.hostOf(range, i), range.image + i * element.deviceSize, i * element.hostSize},
        range.hasImage(), withPointers, visit);
  }
}

/// The host memory that the device has a form of: whole objects, but of an argument only what is used.
template <class Visitor>
void forEachStretch(const Snapshot& snapshot, const Range& range, const Visitor& visit) {
  const auto visitBytes = [&](const std::byte* host, std::size_t size) {
    visit(reinterpret_cast<std::uintptr_t>(host), reinterpret_cast<std::uintptr_t>(host) + size);
  };
  if (!range.live || range.gathered) return;
  if (range.isBatch) {
    for (std::size_t i = 0; i < range.count; ++i)
      visitBytes(snapshot.hostOf(range, i), range.element->hostSize);
  } else if (range.isPlain() || range.kind == Range::Kind::Converted) {
    visit(range.begin(), range.end());
  } else {
    forEachLeaf(snapshot, range, [&](const Leaf& leaf) { visitBytes(leaf.host, leaf.size()); });
  }
}

}  // namespace inlay::runtime
