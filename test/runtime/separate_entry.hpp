#pragma once

namespace inlay::test {

int firstOf(const int* values);

}  // namespace inlay::test
