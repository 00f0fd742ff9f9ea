#include "marshal/batches.hpp"

#include <algorithm>
#include <bit>

namespace inlay::runtime {
namespace {

std::uintptr_t numberOf(const std::byte* address) { return reinterpret_cast<std::uintptr_t>(address); }

}  // namespace

bool Batches::canHold(const glue::Layout& layout) {
  using enum glue::Form;
  if (layout.form == Array) return canHold(*layout.element);
  return layout.form != Embedded && layout.form != Indirect && layout.form != Alternative &&
         std::ranges::all_of(layout.members,
                             [](const glue::Member& member) { return canHold(*member.layout); });
}

void Batches::reserve(std::size_t more) {
  if (hosts_.size() + more <= hosts_.capacity()) return;
  hosts_.reserve(hosts_.size() + std::max(more, hosts_.size()));
  positions_.reserve(hosts_.capacity());
}

std::size_t Batches::open(RangeId range) {
  ranges_.push_back(range);
  hosts_.resize(ranges_.size() * kSize);
  positions_.resize(hosts_.size());
  if (2 * hosts_.size() > index_.size()) index_.clear();
  return hosts_.size() - kSize;
}

void Batches::set(std::size_t item, const std::byte* host, std::size_t position) {
  hosts_[item] = host;
  positions_[item] = static_cast<std::uint32_t>(position);
  if (!index_.empty()) slotFor(numberOf(host)) = static_cast<std::uint32_t>(item + 1);
}

std::uint32_t& Batches::slotFor(std::uintptr_t host) {
  std::size_t slot = glue::firstSlot(host, index_.size());
  while (index_[slot] != 0 && numberOf(hosts_[index_[slot] - 1]) != host)
    slot = (slot + 1) & (index_.size() - 1);
  return index_[slot];
}

std::optional<std::size_t> Batches::find(std::uintptr_t host) {
  if (index_.empty()) {
    index_.resize(glue::slotsFor(hosts_.size()));
    for (std::size_t item = 0; item < hosts_.size(); ++item) {
      if (hosts_[item] != nullptr) slotFor(numberOf(hosts_[item])) = static_cast<std::uint32_t>(item + 1);
    }
  }
  const std::uint32_t found = slotFor(host);
  return found != 0 ? std::optional<std::size_t>(found - 1) : std::nullopt;
}

}  // namespace inlay::runtime
