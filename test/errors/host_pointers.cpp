// Pointers that would get at what a launch does not copy, or at what a GPU cannot load.
#include <inlay/inlay.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>
#include <string>

struct Node { int kind; };
struct Leaf : Node { float value; };
INLAY_ENTRY_POINT float down(const Node& node) {
  return node.kind == 1 ? static_cast<const Leaf&>(node).value : 0;  // error: a launch copies only its 'Node'
}

struct Wrapper { Node node; float value; };
struct Holder { const Node* node; float (*rows)[3]; };
INLAY_ENTRY_POINT float widened(const Holder& holder) {
  return reinterpret_cast<const Wrapper*>(holder.node)->value;  // error: is taken to point to one object
}
INLAY_ENTRY_POINT float row(const Holder& holder, int i) {
  return holder.rows[i][0];  // error: is taken to point to one object
}

struct Named { std::string name; int id; };
INLAY_ENTRY_POINT int outer(const Named& named) {
  const char* start = reinterpret_cast<const char*>(&named.id) - sizeof(std::string);  // error: this steps through bytes
  return reinterpret_cast<const Named*>(start)->id;  // error: for part of a 'Named'
}

#pragma pack(push, 1)
struct Record { char tag; int values[2]; };
#pragma pack(pop)
INLAY_ENTRY_POINT int packed(const Record& record) {
  int sum = record.values[0];
  for (const int value : record.values) sum += value;  // error: 'Record' is packed
  return sum;
}

INLAY_ENTRY_POINT std::size_t bytes(std::span<const Named> all) {
  return std::size_t(&all[2]) - std::size_t(&all[0]);  // error: this counts the bytes between addresses
}

struct Axes {
  std::vector<double> x, y;
};

INLAY_ENTRY_POINT double firstOn(const Axes& axes, int axis) {
  return (&axes.x)[axis][0];  // error: this steps from 'Axes::x' to the next member
}

struct Apart {
  int low[3];
  std::vector<int> between;
  int high[3];
};

INLAY_ENTRY_POINT long gap(const Apart& apart) {
  return (const char*)apart.high - (const char*)apart.low;  // error: this counts the bytes between addresses
}

INLAY_ENTRY_POINT std::size_t gapInSteps(const Apart& apart) {
  auto gap = std::size_t(apart.high);  // error: this counts the bytes between addresses
  gap -= std::size_t(apart.low);  // error: this counts the bytes between addresses
  return gap;
}

INLAY_ENTRY_POINT bool isNear(const Apart& apart) {
  const auto low = std::size_t(apart.low), high = std::size_t(apart.high);
  return low + 20 > high;  // error: this counts the bytes between addresses
}

INLAY_ENTRY_POINT int strided(std::span<const Named> all, int k) {
  const char* first = reinterpret_cast<const char*>(&all[0].id);
  return *reinterpret_cast<const int*>(first + k * sizeof(Named));  // error: this steps through bytes
}

INLAY_ENTRY_POINT long stride(std::span<const Named> all) {
  return &all[1].id - &all[0].id;  // error: this counts the bytes between addresses
}

INLAY_ENTRY_POINT float untyped(const void* data, int k) {  // error: points to 'void'
  return static_cast<const float*>(data)[k];
}

INLAY_ENTRY_POINT bool isTag(const Named* named, const void* tag) {  // error: points to 'void'
  return named == tag;
}
