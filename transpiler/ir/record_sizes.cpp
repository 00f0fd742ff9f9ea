#include "ir/record_sizes.hpp"

#include "support/limits.hpp"
#include "support/text.hpp"

namespace inlay {

void RecordSizes::add(const Record& record) {
  Size size;
  const auto include = [&](const Record* part) {
    size.parts += sizes_[part].parts + 1;
    size.depth = std::max(size.depth, sizes_[part].depth + 1);
  };
  for (const Base& base : record.bases) include(base.record);
  for (const Field* field : record.fields) include(field->type->withoutArrays()->record);
  // An interface is no base in the tree, but takes its place in a hierarchy.
  for (const Record* ancestor : record.ancestors)
    size.depth = std::max(size.depth, sizes_[ancestor].depth + 1);
  sizes_[&record] = size;

  const char* advice = "keep the parts in an array, or bind interfaces to a closed set";
  if (size.depth > limits::kTypeDepth)
    throw LimitError(record.location, quote(record.displayName) + " nests members and bases",
                     limits::kTypeDepth, "levels deep", advice);
  if (size.parts > limits::kTypeParts)
    throw LimitError(record.location, quote(record.displayName) + " holds", limits::kTypeParts,
                     "members, counting those of its members and bound objects", advice);
}

}  // namespace inlay
