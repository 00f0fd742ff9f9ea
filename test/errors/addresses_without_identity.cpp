// Comparisons that the device would answer otherwise than the host.
#include <inlay/inlay.hpp>

#include <cstring>
#include <deque>
#include <list>
#include <string_view>
#include <vector>

struct Cell {
  const char* kind;
};
constexpr const char* kSand = "sand";

INLAY_ENTRY_POINT bool isSand(const Cell& cell) {
  return cell.kind == kSand;  // error: this compares an address from the host with that of '"sand"'
}

INLAY_ENTRY_POINT void makeSand(Cell& cell) {
  cell.kind = kSand;  // error: which exists only on the device
}

INLAY_ENTRY_POINT int countLetters(std::string_view name) {
  int letters = 0;
  for (const char letter : name.empty() ? "none" : name) letters += letter != ' ';
  return letters;
}

INLAY_ENTRY_POINT int sumPairs(const std::list<int>& numbers) {
  int sum = 0;
  for (const int& a : numbers) {
    for (const int& b : numbers)
      sum += &a < &b ? a - b : 0;  // error: this orders the addresses of elements of 'numbers'
  }
  return sum;
}

INLAY_ENTRY_POINT int sumInOrder(const std::deque<int>& numbers) {
  int sum = 0;
  for (auto number = numbers.begin(); number < numbers.end(); ++number) sum += *number;
  return sum;
}

INLAY_ENTRY_POINT bool startAlike(const std::vector<int*>& left, const std::vector<int*>& right) {
  return std::memcmp(left.data(), right.data(), sizeof(int*)) == 0;  // error: this compares the bytes of pointers
}
