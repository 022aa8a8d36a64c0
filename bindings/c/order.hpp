#pragma once

#include <rankfit/order.hpp>

#include "bindings/c/handle.hpp"

struct RankfitOrder : rankfit::c::Handle {
  rankfit::NewRank value{.rank = -1, .successor = -1};
  std::string json;
};
