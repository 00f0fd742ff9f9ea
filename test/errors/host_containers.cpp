// What device code cannot do with the host's containers.
#include <inlay/inlay.hpp>

#include <list>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

INLAY_ENTRY_POINT void grow(std::list<int>& values) {
  values.push_back(1);  // error: is not supported on the device
}

INLAY_ENTRY_POINT void mark(std::vector<bool>& flags) {
  flags[1] = true;  // error: is a std::vector<bool> from the host
}

INLAY_ENTRY_POINT int byAddress(const std::unordered_map<const int*, int>& values, const int* key) {
  return values.at(key);  // error: this key's hash is of an address
}

INLAY_ENTRY_POINT int byFunction(const std::map<int, int, bool (*)(int, int)>& values) {
  return values.at(1);  // error: which has state
}

struct Cursor {
  std::list<int>::const_iterator at;  // error: is an iterator of a container
};
INLAY_ENTRY_POINT int current(const Cursor& cursor) { return *cursor.at; }

INLAY_ENTRY_POINT bool isFirst(const std::list<int>& values, const int* one) {
  return &values.front() == one;  // error: with a pointer from the host
}

INLAY_ENTRY_POINT void forget(std::optional<const int*>& place) {
  place.reset();  // error: this changes what
}

INLAY_ENTRY_POINT void extend(std::string& text) {
  text += "!";  // error: this changes the size of 'text'
}

INLAY_ENTRY_POINT std::size_t extendOwn(std::string text) {
  text += "!";  // error: this changes the size of 'text'
  return text.size();
}

INLAY_ENTRY_POINT std::size_t room(const std::string& text) {
  return text.capacity();  // error: this needs the capacity of a string from the host
}
