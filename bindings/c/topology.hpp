#pragma once

#include <optional>
#include <rankfit/topology.hpp>

#include "bindings/c/handle.hpp"

struct RankfitTopology : rankfit::c::Handle {
  std::optional<rankfit::Topology> value;
  std::string json;
  std::string svg;
};
