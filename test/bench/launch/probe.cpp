#include <inlay/runtime.hpp>

#include <cstdio>

int main() { std::puts(inlay::deviceName().c_str()); }
