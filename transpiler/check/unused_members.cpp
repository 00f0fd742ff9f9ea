#include "check/unused_members.hpp"

namespace inlay {

void skipUnusedMembers(Kernel& kernel, const MembersUsed& used) {
  for (const std::unique_ptr<Transfer>& whole : kernel.transfers) {
    std::erase_if(whole->members, [&](const Transfer::Member& member) {
      const auto owners = used.owners.find(member.field->origin);
      // A base's destructor sees the base alone.
      return owners != used.owners.end() && !member.field->origin->isSteppedTo &&
             !owners->second.contains(whole->type->record->origin) &&
             std::ranges::none_of(member.bases,
                                  [](const Record* base) { return base->destructor != nullptr; });
    });
  }
}

}  // namespace inlay
