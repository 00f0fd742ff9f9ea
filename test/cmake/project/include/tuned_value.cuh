constexpr int kTuned = 8;
