// links: rankfit_formats
#include "formats/traffic/traffic_file.hpp"

#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>

#include "core/order/grid.hpp"

// Matrix Market, CSV, monitoring files and grids.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string text(reinterpret_cast<const char*>(data), size);
  // The headers are too long for the fuzzer to find.
  for (const char* header :
       {"", "%%MatrixMarket matrix ", "%%MatrixMarket matrix coordinate real general\n",
        "%%MatrixMarket matrix array integer symmetric\n", "# POINT TO POINT\nE\t"}) {
    try {
      const order::Traffic traffic = order::parse_traffic(header + text).traffic;
      traffic.for_each_pair([&](int, int peer, std::int64_t bytes) {
        if (peer >= traffic.ranks() || bytes <= 0) std::abort();
      });
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) std::abort();
    }
  }
  for (const char* layout :
       {"list,headings,labels", "matrix,headings,labels,totals", "matrix,from-1"}) {
    try {
      order::parse_traffic(text, {.layout = layout});
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) std::abort();
    }
  }
  try {
    if (ranks_of(order::Grid{order::parse_dims(text)}) < 1) std::abort();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) std::abort();
  }
  return 0;
}
