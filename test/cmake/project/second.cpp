#include "declarations.hpp"

int fromSecondSource() { return FROM_SOURCE; }
