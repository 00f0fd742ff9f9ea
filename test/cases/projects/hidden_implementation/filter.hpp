#pragma once

#include <memory>

struct Filter {
  virtual ~Filter() = default;
  virtual int apply(int x) const = 0;
};

std::unique_ptr<Filter> makeFilter();
