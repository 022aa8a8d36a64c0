#include "core/audit/collect.hpp"

#include <fmt/format.h>

#include <rankfit/testing/cluster.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

#include "cli/show/render.hpp"
#include "core/audit/wire.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

class CountedMachine : public TopologySource {
 public:
  [[nodiscard]] Topology topology() const override {
    ++reads;
    return machine;
  }

  Topology machine = testing::preset("two-socket");
  mutable int reads = 0;
};

/// Three nodes of two ranks, dealt out in turn. The ranks of the last node share a core.
struct DealtJob {
  [[nodiscard]] RankReport report_of(int rank) const {
    const Topology& topology = source.machine;
    const int node = cluster.node_of(rank);
    const CpuSet cpus = topology.cores()[node == 2 ? 0 : rank / 3].cpus;
    return {{.rank = rank, .process = {fmt::format("n{}", node), cpus, topology.allowed_cpus()}}};
  }

  testing::Cluster cluster = testing::Cluster::from_node_map({0, 1, 2, 0, 1, 2});
  CountedMachine source;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(collection, DealtJob)

BOOST_AUTO_TEST_CASE(rank_0_gets_the_nodes_grouped_and_folded) {
  JobReport job;
  cluster.run([&](Communicator& ranks) {
    const auto observe = [&] { return report_of(ranks.rank()); };
    auto report = collect_report(
        ranks, source, observe, {},
        [](const Topology&, const NodeLayout&, const ShownNode& node) { return node.host; });
    BOOST_TEST(report.has_value() == (ranks.rank() == 0));
    if (report) job = *std::move(report);
  });
  BOOST_TEST(source.reads == 3);
  BOOST_TEST(job.pictures.size() == 2U);
  BOOST_TEST(job.pictures.at(0) == "n0");
  BOOST_TEST(job.pictures.at(1) == "n2");
  const std::string table = cli::render_report(job, {});
  BOOST_TEST(mentions(table, "n[0-1]: 2 nodes alike"));
  BOOST_TEST(mentions(table, "n2: 2 ranks"));
  BOOST_TEST(mentions(table, "shared-core, ranks 2,5"));
}

BOOST_AUTO_TEST_CASE(a_failure_on_one_rank_or_node_is_every_ranks) {
  cluster.run([&](Communicator& ranks) {
    const auto broken_driver = [&] {
      if (ranks.rank() == 4) throw Error(ErrorKind::device, "no luck");
      return report_of(ranks.rank());
    };
    BOOST_TEST(fails_with(ErrorKind::device, "rank 4: no luck",
                          [&] { collect_report(ranks, source, broken_driver, {}); }));
    const auto strange_cpus = [&] {
      RankReport report = report_of(ranks.rank());
      if (ranks.rank() == 4) report.state.process.cpus = {9999};
      return report;
    };
    BOOST_TEST(fails_with(ErrorKind::input, "n1: rank 4 holds",
                          [&] { collect_report(ranks, source, strange_cpus, {}); }));
  });
}

BOOST_AUTO_TEST_CASE(a_ranks_report_is_under_2_kb) {
  const Topology dgx = testing::preset("dgx-a100");
  RankReport report{
      {.process = {"nid012345.cluster.example", CpuSet::parse("48-63,176-191"), dgx.allowed_cpus()},
       .devices = testing::FakeDeviceSource(dgx).visible_gpus(),
       .memory_nodes = {3},
       .allowed_memory = {0, 1, 2, 3, 4, 5, 6, 7},
       .nics = {"mlx5_0"}},
      "bind",
      "UCX_NET_DEVICES"};
  report.state.devices.detail = "libcuda.so.1 shows 8 GPUs";
  for (VisibleGpu& gpu : report.state.devices.gpus) {
    gpu.name = "NVIDIA A100-SXM4-80GB";
    gpu.uuid = std::string(40, 'f');
  }
  for (int cpu = 48; cpu < 64; ++cpu) report.state.threads.push_back({cpu, cpu + 128});

  cluster.run([&](Communicator& ranks) { gather(ranks, report); });
  BOOST_TEST_MESSAGE("bytes: " << cluster.costs().back().bytes_sent);
  BOOST_TEST(report.state.devices.gpus.size() == 8U);
  BOOST_TEST(cluster.costs().back().bytes_sent < 2000U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
