#include "core/order/nodes/mesh.hpp"

#include "core/order/byte_amount.hpp"
#include "core/order/nodes/node_traffic.hpp"
#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

Options mesh_request(std::string meshes, std::vector<std::string> bytes = {}) {
  Options request;
  request.meshes = std::move(meshes);
  request.axis_bytes = std::move(bytes);
  return request;
}

/// "pp=2/8 tp=8/1*", with each axis's size and stride, and a star if it is kept together.
std::string axes_of(const Options& request, int ranks) {
  std::string text;
  for (const order::MeshAxis& axis : order::mesh_of(request, ranks).axes) {
    text += fmt::format("{}{}={}/{}{}", text.empty() ? "" : " ", axis.name, axis.size, axis.stride,
                        axis.is_kept ? "*" : "");
  }
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(meshes)

BOOST_AUTO_TEST_CASE(the_last_axis_runs_fastest_and_one_size_may_be_open) {
  for (const char* text : {"pp=2,dp=4,tp=8", "PP=2, dp, tp = 8", "pp=2,dp=-1,tp=8"})
    BOOST_TEST(axes_of(mesh_request(text), 64) == "pp=2/32 dp=4/8 tp=8/1*");
  BOOST_TEST(axes_of(mesh_request("pp=2,dp=32;pp=2,edp,ep=8"), 64) ==
             "pp=2/32 dp=32/1 edp=4/8 ep=8/1*");
}

BOOST_AUTO_TEST_CASE(megatron_has_two_meshes_and_reduces_over_dp_and_cp) {
  Options request;
  request.megatron = "tp=4,cp=2,pp=2,ep=8,etp=2";
  BOOST_TEST(axes_of(request, 128) == "pp=2/64 dp=16/4 cp=2/4* tp=4/1* edp=4/16 ep=8/2* etp=2/1");
}

BOOST_AUTO_TEST_CASE(each_axis_sends_as_the_manual_says) {
  const auto pairs = [](const char* axis) {
    const Options request = mesh_request(fmt::format("{}=4", axis), {fmt::format("{}=6", axis)});
    return pairs_of(order::node_traffic_of(order::mesh_of(request, 4), 1).between);
  };
  BOOST_TEST(pairs("dp") == "0-1:6 0-3:6 1-2:6 2-3:6");
  BOOST_TEST(pairs("pp") == "0-1:12 1-2:12 2-3:12");
  BOOST_TEST(pairs("ep") == "0-1:4 0-2:4 0-3:4 1-2:4 1-3:4 2-3:4");
}

BOOST_AUTO_TEST_CASE(the_traffic_of_nodes_is_the_sum_of_that_of_their_ranks) {
  const order::Mesh mesh = order::mesh_of(mesh_request("pp=2,dp=6,tp=5;pp=2,ep=10,etp=3"), 60);
  const order::Traffic ranks = order::node_traffic_of(mesh, 1).between;
  for (const int each : {2, 3, 4, 6, 10, 12, 30}) {
    const order::NodeTraffic direct = order::node_traffic_of(mesh, each);
    const order::NodeTraffic summed = order::node_traffic_of(ranks, each);
    BOOST_TEST(direct.inside_bytes == summed.inside_bytes);
    BOOST_TEST(direct.between.pairs() == summed.between.pairs());
    summed.between.for_each_pair([&](int node, int peer, std::int64_t bytes) {
      BOOST_TEST(std::ranges::count(direct.between.edges(node), order::Edge{peer, bytes}) == 1);
    });
  }
}

BOOST_AUTO_TEST_CASE(amounts_have_units) {
  BOOST_TEST(order::parse_byte_amount("70G") == 70'000'000'000);
  BOOST_TEST(order::parse_byte_amount("1.5 kB") == 1500);
  BOOST_TEST(order::parse_byte_amount("2GiB") == std::int64_t{2} << 30);
  for (const char* text : {"", "G", "-1G", "1Q", "nan", "1e99"})
    BOOST_CHECK_THROW(order::parse_byte_amount(text), Error);
}

BOOST_AUTO_TEST_CASE(a_bad_mesh_gets_its_cause) {
  const auto refuses = [](const Options& request, std::string_view words) {
    return fails_with(ErrorKind::input, words, [&] { order::mesh_of(request, 64); });
  };
  BOOST_TEST(refuses(mesh_request("dp=4,tp=8"), "makes 32 ranks, and not the job's 64"));
  BOOST_TEST(refuses(mesh_request("dp,tp=6"), "does not divide"));
  BOOST_TEST(refuses(mesh_request("dp,tp"), "only one axis"));
  BOOST_TEST(refuses(mesh_request("dp=8,dp=8"), "given twice"));
  BOOST_TEST(refuses(mesh_request("8,8"), "the name of an axis"));
  BOOST_TEST(refuses(mesh_request("model=8,dp=8"), "give its bytes, as in model=10G"));
  BOOST_TEST(refuses(mesh_request("dp=64", {"pp=1G"}), "there is no axis 'pp'"));
  BOOST_TEST(refuses(mesh_request("dp=8,tp=8;tp=8,dp=8"), "needs two names"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
