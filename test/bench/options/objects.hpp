// The portfolio as objects of the sample's classes.
#pragma once

#include <memory>
#include <vector>

#include "options/payoffs.hpp"

namespace bench::options {

inline Strategy makePortfolio() {
  using std::make_shared;
  const auto call = make_shared<EuropeanCall>(100);
  const auto spread =
      make_shared<Strategy>(std::vector<Strategy::Leg>{{1, call}, {-1, make_shared<EuropeanCall>(120)}});
  return Strategy({{10, call},
                   {25, make_shared<EuropeanPut>(90)},
                   {-40, make_shared<DigitalCall>(110)},
                   {15, spread},
                   {-20, make_shared<AsianCall>(100)},
                   {5, make_shared<LookbackCall>()},
                   {30, make_shared<UpAndOut>(140, spread)}});
}

}  // namespace bench::options
