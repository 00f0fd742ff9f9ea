#include "marshal/merged_layouts.hpp"

#include <algorithm>

#include "marshal/compared.hpp"
#include "marshal/uses.hpp"

namespace inlay::runtime {
namespace {

using glue::Form;

/// The proofs are checked with each kernel's own layouts. Only the stamps need the shared ones.
void keepStamps(const glue::LoopUse*& merged, const glue::LoopUse* use) {
  if (use != nullptr && use->isStamped) merged = use;
}

}  // namespace

const glue::Layout* MergedLayouts::add(const glue::Layout& argument, const glue::Module& module) {
  module_ = &module;
  ++kernel_;
  Node& root = startFrom(argument);
  absorb(root, argument);
  return &root;
}

MergedLayouts::Node& MergedLayouts::startFrom(const glue::Layout& layout) {
  Node& node = nodes_.emplace_back(Node{layout});
  node.members = {};
  node.element = nullptr;
  node.use = nullptr;
  node.repeated = false;
  node.distinct = 0;
  return node;
}

MergedLayouts::Node& MergedLayouts::targetFor(unsigned shape, const glue::Layout& element) {
  Node*& node = targets_[{module_, shape, element.holder, element.hostSize, element.deviceSize}];
  if (node == nullptr) node = &startFrom(element);
  return *node;
}

void MergedLayouts::absorb(Node& node, const glue::Layout& layout) {
  if (!node.sources.insert({&layout, kernel_}).second) return;
  node.indexed |= layout.indexed;
  node.written |= layout.written;
  node.unread &= layout.unread;
  node.isEnd &= layout.isEnd;
  node.isAssigned |= layout.isAssigned;
  node.isStored |= layout.isStored;
  node.isGrouped |= layout.isGrouped;
  node.pointsAt |= layout.pointsAt;
  if (node.extent == nullptr) node.extent = layout.extent;
  keepStamps(node.use, layout.use);
  absorbMembers(node, layout);
  if (layout.form == Form::Set) absorbCases(node, layout);
  if (layout.element == nullptr) return;
  if (node.element == nullptr) {
    const bool leadsToUpload = layout.form == Form::Pointer || layout.form == Form::Sequence;
    node.element = leadsToUpload ? &targetFor(layout.shape, *layout.element) : &startFrom(*layout.element);
  }
  absorb(const_cast<Node&>(static_cast<const Node&>(*node.element)), *layout.element);
}

void MergedLayouts::absorbMembers(Node& node, const glue::Layout& record) {
  const auto keyOf = [](const glue::Member& member) {
    const glue::Layout& layout = *member.layout;
    return std::tuple(member.hostOffset, member.deviceOffset, std::string_view(member.name), layout.form,
                      layout.count, layout.deviceSize, layout.holder);
  };
  for (const glue::Member& member : record.members) {
    auto own = std::ranges::find(node.ownMembers, keyOf(member), keyOf);
    if (own == node.ownMembers.end()) {
      own = node.ownMembers.insert(own, member);
      own->layout = &startFrom(*member.layout);
      node.members = node.ownMembers;
    }
    absorb(const_cast<Node&>(static_cast<const Node&>(*own->layout)), *member.layout);
  }
}

void MergedLayouts::absorbCases(Node& node, const glue::Layout& set) {
  for (const glue::Case& given : set.cases) {
    Node& object = targetFor(given.shape, *given.element);
    auto own = std::ranges::find(node.ownCases, given.tag, &glue::Case::tag);
    if (own == node.ownCases.end()) {
      own = node.ownCases.insert(own, {.bound = given.bound, .tag = given.tag, .element = &object});
      node.cases = node.ownCases;
    }
    own->written |= given.written;
    own->isStored |= given.isStored;
    own->pointsAt |= given.pointsAt;
    keepStamps(own->use, given.use);
    absorb(object, *given.element);
  }
}

bool MergedLayouts::Node::isShared() const {
  return std::ranges::any_of(sources,
                             [&](const Source& other) { return other.kernel != sources.begin()->kernel; });
}

bool MergedLayouts::keepsApart(glue::Forms forms) const {
  const auto isMeant = [&](const Source& source) { return isAmong(source.layout, forms); };
  return std::ranges::count_if(
             nodes_, [&](const Node& node) { return std::ranges::any_of(node.sources, isMeant); }) > 1;
}

bool MergedLayouts::sharesAssignedPointers() const {
  return std::ranges::any_of(nodes_, [](const Node& node) { return node.isAssigned && node.isShared(); });
}

bool MergedLayouts::isFragile(const Node& pointer, const Source& source) const {
  const glue::Layout& layout = *source.layout;
  if (layout.form == Form::Set) return layout.distinct != 0 || layout.cases.size() != pointer.cases.size();
  if (layout.element->form == Form::Bytes || layout.indexed) return true;
  const auto isAtOdds = [&](const Source& other) {
    if (other.kernel != source.kernel) return false;
    if (other.layout->element != layout.element) return true;
    return layout.use != nullptr && other.layout->use != nullptr &&
           endangeredLoops(*layout.use, *other.layout->use, false) != 0;
  };
  const auto isInSet = [&](const Node& other) {
    return std::ranges::count(other.ownCases, pointer.element, &glue::Case::element) != 0;
  };
  return std::ranges::any_of(nodes_, [&](const Node& other) {
    return isInSet(other) ||
           (other.element == pointer.element && std::ranges::any_of(other.sources, isAtOdds));
  });
}

bool MergedLayouts::mayComeToConflict() const {
  return std::ranges::any_of(nodes_, [&](const Node& node) {
    return node.isAssigned && node.isShared() &&
           std::ranges::any_of(node.sources, [&](const Source& source) { return isFragile(node, source); });
  });
}

}  // namespace inlay::runtime
