// Attributes and kernel vocabulary. Header-only, for any C++17 compiler.
#pragma once

#include "inlay/attributes.hpp"
#include "inlay/parallel.hpp"
#include "inlay/random.hpp"
#include "inlay/threads.hpp"
