// Arrays, and aligned and volatile locals, that live across calls.
#include "logging.hpp"

#include <array>
#include <cstdint>
#include <span>

void mergeSort(int* values, int count) {
  if (count < 2) return;
  int left[8], right[8];
  const int half = count / 2;
  for (int i = 0; i < count; ++i) (i < half ? left[i] : right[i - half]) = values[i];
  mergeSort(left, half);
  mergeSort(right, count - half);
  for (int i = 0, l = 0, r = 0; i < count; ++i) {
    values[i] = r == count - half || (l < half && left[l] < right[r]) ? left[l++] : right[r++];
  }
}

int determinant(const int (&matrix)[4][4], int size) {
  if (size == 1) return matrix[0][0];
  int sum = 0;
  for (int skipped = 0; skipped < size; ++skipped) {
    int minor[4][4] = {};
    for (int row = 1; row < size; ++row) {
      for (int column = 0; column < size - 1; ++column) minor[row - 1][column] += matrix[row][column + (column >= skipped)];
    }
    sum += (skipped % 2 ? -1 : 1) * matrix[0][skipped] * determinant(minor, size - 1);
  }
  return sum;
}

// The elements without an initialiser are zero again in a frame that was used before.
int partlyInitialised(int n) {
  int counts[5] = {n, 1};
  char word[6] = "ab";
  counts[n % 5] += 7;
  word[n % 5] += 1;
  if (n > 0) counts[3] += partlyInitialised(n - 1);
  if (n > 1) counts[4] += partlyInitialised(n - 2);
  return (counts[0] + 2 * counts[1] + 3 * counts[2] + counts[3] + counts[4] + word[0] + word[2] + word[4]) % 10007;
}

int initialisedByCalls(Log& log, int n) {
  if (n <= 0) return log.note(n + 3);
  const int parts[2][2] = {{initialisedByCalls(log, n - 1), log.note(n)}, {initialisedByCalls(log, n - 2)}};
  return parts[0][0] + parts[n % 2][1] * 2 + parts[1][0] * 3;
}

struct alignas(32) Wide {
  int lanes[3];
};

int misalignment(const void* pointer, unsigned alignment) {
  return int(reinterpret_cast<std::uintptr_t>(pointer) % alignment);
}

int aligned(const char* above, int n) {
  char odd[3] = {char(n), 1, 2};
  alignas(64) char line[5] = {*above};
  Wide wide{{n, n + 1, n + 2}};
  alignas(16) short small = short(n);
  const int below = n ? aligned(n % 2 ? odd : line, n - 1) : 0;
  const int off = misalignment(line, 64) + misalignment(&wide, 32) + misalignment(&small, 16);
  return below * 2 + off * 1000 + odd[n % 3] + line[0] + wide.lanes[n % 3] + small;
}

int withVolatile(volatile int* above, int n) {
  volatile int passed = n;
  volatile int kept = n * 2;
  volatile short pair[2] = {1, short(n)};
  *above = *above + 5;
  const int below = n ? withVolatile(&passed, n - 1) : 0;
  kept = kept + below;
  return passed + kept + pair[n % 2];
}

std::array<int, 3> byValue(std::array<int, 3> values, int n) {
  values[n % 3] += n;
  if (n == 0) return values;
  const std::array<int, 3> below = byValue({values[1], values[2], values[0]}, n - 1);
  return {below[0] + values[2], below[1] * 2, below[2] - values[0]};
}

int throughSpans(std::span<const int> values) {
  if (values.size() == 1) return values[0];
  int differences[5];
  for (unsigned i = 1; i < values.size(); ++i) differences[i - 1] = values[i] - values[i - 1];
  return throughSpans({differences, values.size() - 1}) + values.back();
}

// Arrays of different types may share storage, but not with the one that outlives both.
int inTurns(int n) {
  if (n == 0) return 1;
  long long total[1] = {n};
  {
    double halves[2] = {n * 0.5, n * 1.5};
    total[0] += inTurns(n - 1);
    total[0] += int(halves[n % 2] * 2);
  }
  for (const int item : {n, n + 1}) total[0] += inTurns(n - 1) % 7 * item;
  unsigned char bytes[3] = {1, 2, static_cast<unsigned char>(n)};
  for (unsigned char& byte : bytes) total[0] += byte * (n == 1 ? inTurns(0) : 2);
  return int(total[0]);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int values[11] = {5, 9, 1, 7, 3, 8, 2, 0, 6, 4, 3};
  mergeSort(values, 11);
  for (const int value : values) out[0] = out[0] * 10 + value;
  out[1] = determinant({{2, 1, 0, 3}, {4, -1, 2, 0}, {1, 5, 3, 2}, {0, 2, -2, 7}}, 4);
  out[2] = partlyInitialised(7);
  Log log{out[3]};
  out[4] = initialisedByCalls(log, 4);
  out[5] = aligned("x", 5);
  volatile int top = 1;
  out[6] = withVolatile(&top, 5);
  out[7] = top;
  for (const int value : byValue({1, 2, 3}, 5)) out[8] = out[8] * 1000 + value;
  const int cubes[] = {1, 8, 27, 64, 125};
  out[9] = throughSpans(cubes);
  out[10] = inTurns(3);
}
