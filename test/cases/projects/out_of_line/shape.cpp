#include "shape.hpp"

int Square::area(int size) const { return size * size; }
int Triangle::area(int size) const { return size * size / 2; }

Tally::Tally(long long& result) : result_(result) {}
Tally::~Tally() { result_ = sum_; }
void Tally::add(int n, int times) { sum_ += n * times; }
