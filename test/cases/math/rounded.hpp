// Keeps four decimals, since the last bits of a math function may differ.
#pragma once

inline long long rounded(double x) { return static_cast<long long>(x * 1e4 + (x < 0 ? -0.5 : 0.5)); }
