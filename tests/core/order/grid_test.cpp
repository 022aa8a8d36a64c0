#include "core/order/grid.hpp"

#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

BOOST_AUTO_TEST_SUITE(grids)

BOOST_AUTO_TEST_CASE(neighbours_exchange_their_faces) {
  using order::Grid;
  BOOST_TEST(order::parse_dims("32X32 x 16") == (std::vector{32, 32, 16}));
  BOOST_TEST(order::parse_dims("4×3,2") == (std::vector{4, 3, 2}));
  BOOST_TEST(pairs_of(traffic_of(Grid{{2, 3}, {}, {5, 1}})) ==
             "0-1:2 0-3:10 1-2:2 1-4:10 2-5:10 3-4:2 4-5:2");
  BOOST_TEST(pairs_of(traffic_of(Grid{{2, 3}, {}, {5, 1}, true})) ==
             "0-1:10 0-2:2 1-3:2 2-3:10 2-4:2 3-5:2 4-5:10");
  BOOST_TEST(pairs_of(traffic_of(Grid{{3, 1}, {1, 1}})) == "0-1:2 0-2:2 1-2:2");
  BOOST_TEST(pairs_of(traffic_of(Grid{{2}, {1}})) == "0-1:4");
  BOOST_TEST(fails_with(ErrorKind::input, "not a grid", [] { order::parse_dims("4x0"); }));
  BOOST_TEST(fails_with(ErrorKind::input, "limit of 4194304",
                        [] { ranks_of(Grid{{65536, 65536, 65536}}); }));
  BOOST_TEST(fails_with(ErrorKind::input, "2 dimensions but 1 period",
                        [] { ranks_of(Grid{{2, 2}, {1}}); }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
