#include "core/audit/nics_in_use.hpp"

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

constexpr std::string_view cray_line =
    "PE 3: Host nid0 selected NIC index=1, domain_name=cxi1, numa_node=1, address=[0x73c2]\n";

std::string nics_named(std::string_view written, const Environment& environment) {
  std::string names;
  for (const std::string& name : nics_in_use(written, environment).names) names += name + ' ';
  return names;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(nics)

BOOST_AUTO_TEST_CASE(cray_mpichs_report_comes_before_any_variable) {
  BOOST_TEST(nics_named(cray_line, {{"FI_CXI_DEVICE_NAME", "cxi0,cxi1"}}) == "cxi1 ");
  BOOST_TEST(nics_named("x, domain_name=cxi1", {}).empty());
}

BOOST_AUTO_TEST_CASE(variables_name_nics_with_or_without_ports) {
  BOOST_TEST(nics_named("", {{"UCX_NET_DEVICES", "mlx5_0:2, mlx5_1,"}}) == "mlx5_0:2 mlx5_1 ");
  BOOST_TEST(nics_named("", {{"UCX_NET_DEVICES", "all"}, {"NCCL_IB_HCA", "=mlx5_2:1:0"}}) ==
             "mlx5_2:1 ");
  BOOST_TEST(nics_named("", {{"NCCL_IB_HCA", "^=mlx5_2"}}).empty());
}

BOOST_AUTO_TEST_CASE(whatever_else_was_written_is_kept) {
  const std::string written = "a warning\n" + std::string(cray_line) + "PE 3: no newline";
  BOOST_TEST(without_cray_report(written) == "a warning\nPE 3: no newline");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
