#pragma once

#include <rankfit/order.hpp>

#include "api/order.hpp"
#include "bindings/c/handle.hpp"

struct RankfitOrder : rankfit::c::Handle {
  rankfit::NewRank value{.rank = -1, .successor = -1};
  std::string json;
};

namespace rankfit::c {

/// The arrays of an order, which is asked for over callbacks or over MPI. The Fortran module passes
/// a negative count for arrays that differ in size.
struct TrafficArguments {
  api::RankTraffic traffic;
  std::vector<std::int64_t> face_bytes;
};

TrafficArguments neighbours_of(int count, const int* peers, const std::int64_t* bytes);
TrafficArguments grid_of(int ndims, const int* dims, const int* periods,
                         const std::int64_t* face_bytes);

}  // namespace rankfit::c
