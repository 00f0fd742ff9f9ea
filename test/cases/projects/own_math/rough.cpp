extern "C" double cbrt(double x) noexcept { return x / 3; }
