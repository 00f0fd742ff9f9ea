// An overloaded operator keeps the built-in one's order: right first for =, left first for <<.
// flat
#include <inlay/inlay.hpp>

struct Cell {
  int value;
  Cell& operator+=(int n) {
    value += n;
    return *this;
  }
  Cell& operator<<(int n) {
    value = value * 10 + n;
    return *this;
  }
};

Cell& pick(long long& trail, Cell& cell) {
  trail = trail * 10 + 1;
  return cell;
}

int amount(long long& trail, int id) {
  trail = trail * 10 + id;
  return id;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Cell cell{0};
  pick(out[0], cell) += amount(out[0], 2);
  pick(out[1], cell) << amount(out[1], 2) << amount(out[1], 3);
  out[2] = cell.value;
  pick(out[3], cell) = Cell{amount(out[3], 4)};
  out[4] = cell.value;
}
