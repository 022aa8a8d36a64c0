#include "formats/launchers/order_files.hpp"

#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

BOOST_AUTO_TEST_SUITE(order_files)

BOOST_AUTO_TEST_CASE(each_launcher_gets_its_own_form) {
  const order::Slots slots = slots_at("s.a s.a s.a s.b s.b");
  const std::vector slot_of{2, 3, 4, 0, 1};
  BOOST_TEST(as_cray_rank_order(slots, slot_of) == "3,4,0\n1,2\n");
  BOOST_TEST(as_slurm_hostfile(slots, slot_of) == "a\nb\nb\na\na\n");
  BOOST_TEST(as_hydra_hostfile(slots, slot_of) == "a:1\nb:2\na:2\n");
  BOOST_TEST(as_counted_rankfile(slots, slot_of, 2) ==
             "rank 0=a slot=4-5\nrank 1=b slot=0-1\nrank 2=b slot=2-3\nrank 3=a slot=0-1\nrank 4=a "
             "slot=2-3\n");
  BOOST_TEST(ascending_on_each_host(slots, slot_of) == (std::vector{0, 3, 4, 1, 2}));
  const std::vector two{0, 1};
  BOOST_TEST(fails_with(ErrorKind::input, "the host 'org' is under both",
                        [&] { as_slurm_hostfile(slots_at("a.example.org b.example.org"), two); }));
  BOOST_TEST(fails_with(ErrorKind::input, "not a host name",
                        [&] { as_hydra_hostfile(slots_at("a $(b)"), two); }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
