#include "tables.hpp"

const int kPrimes[] = {2, 3, 5, 7};
const double kScale = 2.5;
const unsigned char Noise::kPermutation[4] = {2, 0, 3, 1};

const int* sharedTable() { return kShared; }
