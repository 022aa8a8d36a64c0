#include <fmt/format.h>

#include <rankfit/audit.hpp>
#include <rankfit/testing/sources.hpp>

#include "base/text.hpp"
#include "core/audit/checks.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// Two sockets, each one NUMA node of 4 cores x 2 threads (CPUs 0-7 and 8-15). Each has two GPUs
/// and a NIC, which shares a switch with its first GPU. Node 2 is memory beside socket 0.
MachineFacts two_sockets() {
  MachineFacts facts{.cpus = CpuSet::parse("0-15"),
                     .packages = {CpuSet::parse("0-7"), CpuSet::parse("8-15")}};
  for (int cpu = 0; cpu < 16; cpu += 2) facts.cores.push_back({cpu, cpu + 1});
  facts.numa_nodes = {{0, facts.packages[0]}, {1, facts.packages[1]}, {2, {}, true, 0}};
  const auto at = [](int socket, int bus, int port, int root) {
    PciLocation location{.numa = socket};
    for (const int hop : {bus, port, root}) {
      location.chain.push_back(
          {{0, static_cast<std::uint8_t>(socket * 0x80 + hop)}, {24000, 16, 16}});
    }
    return location;
  };
  for (const int socket : {0, 1}) {
    for (const PciLocation& location : {at(socket, 3, 0x11, 0x10), at(socket, 4, 0x21, 0x20)}) {
      facts.gpus.push_back({.id = {location.address()}, .location = location});
    }
    facts.nics.push_back({.name = fmt::format("mlx5_{}", socket),
                          .fabric = Fabric::infiniband,
                          .location = at(socket, 5, 0x12, 0x10)});
  }
  return facts;
}

struct Node {
  /// Adds a rank that sees these GPUs, by their index in PCI order.
  RankState& add(std::string_view cpus, const std::vector<int>& gpus = {}) {
    const Topology topology(facts);
    std::vector<GpuId> ids;
    ids.reserve(gpus.size());
    for (const int gpu : gpus) ids.push_back(facts.gpus[gpu].id);
    return ranks.emplace_back(
        RankState{.rank = static_cast<int>(ranks.size()),
                  .process = {"host", CpuSet::parse(cpus), CpuSet::parse(cpuset)},
                  .devices = testing::FakeDeviceSource(topology, ids).visible_gpus()});
  }

  [[nodiscard]] Audit judge() const { return audit(Topology(facts), ranks, options); }

  /// "warning 0-1", or "none".
  [[nodiscard]] std::string verdict(std::string_view code) const {
    std::string text;
    for (const Finding& finding : judge().plan.findings) {
      if (finding.code != code) continue;
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", to_string(finding.severity),
                          number_ranges(finding.ranks));
    }
    return text.empty() ? "none" : text;
  }

  [[nodiscard]] std::string codes() const {
    std::string text;
    for (const Finding& finding : judge().plan.findings)
      text.append(text.empty() ? "" : " ").append(finding.code);
    return text;
  }

  void move(int rank, std::string_view cpus) { ranks[rank].process.cpus = CpuSet::parse(cpus); }
  void confine(std::string_view cpus) {
    for (RankState& rank : ranks) rank.process.allowed = CpuSet::parse(cpus);
  }

  MachineFacts facts = two_sockets();
  std::string cpuset = "0-15";
  std::vector<RankState> ranks;
  AuditOptions options;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(findings, Node)

BOOST_AUTO_TEST_CASE(shared_core) {
  add("0");
  add("1");  // the other thread of the same core
  add("8");
  BOOST_TEST(verdict("shared-core") == "warning 0-1");
  move(1, "2");
  BOOST_TEST(verdict("shared-core") == "none");
}

BOOST_AUTO_TEST_CASE(two_ranks_on_the_one_same_core) {
  add("0-1");
  add("0-1");
  BOOST_TEST(verdict("shared-core") == "warning 0-1");
  confine("0-1");
  BOOST_TEST(verdict("shared-core") == "note 0-1");
  BOOST_TEST(verdict("unbound") == "none");
}

BOOST_AUTO_TEST_CASE(oversubscribed) {
  add("0-1");
  add("1-2");
  add("0,2");
  add("8-9");
  BOOST_TEST(verdict("oversubscribed") == "none");
  add("0-1");  // no one mask is overfull, but their union is
  BOOST_TEST(verdict("oversubscribed") == "warning 0-2,4");
}

BOOST_AUTO_TEST_CASE(oversubscribed_by_threads) {
  add("0-7").threads.assign(8, CpuSet::parse("0-7"));
  add("0-7").threads.assign(8, CpuSet::parse("0-7"));
  BOOST_TEST(verdict("oversubscribed") == "warning 0-1");
  confine("0-7");
  BOOST_TEST(verdict("oversubscribed") == "note 0-1");
}

BOOST_AUTO_TEST_CASE(unbound) {
  add("0-15");
  BOOST_TEST(verdict("unbound") == "note 0");
  add("0-15");
  BOOST_TEST(verdict("unbound") == "warning 0-1");
  BOOST_TEST(verdict("shared-core") == "none");
  BOOST_TEST(verdict("spans-numa") == "none");
  move(0, "0-7");
  move(1, "8-15");
  BOOST_TEST(verdict("unbound") == "none");
}

BOOST_AUTO_TEST_CASE(spans_numa) {
  add("6-9");
  add("12-15");
  BOOST_TEST(verdict("spans-numa") == "warning 0");
  move(0, "4-7");
  BOOST_TEST(verdict("spans-numa") == "none");
}

BOOST_AUTO_TEST_CASE(a_rank_with_gpus_on_two_nodes_may_span_them) {
  add("4-11", {1, 2});
  add("0-3,12-15", {0, 3});
  BOOST_TEST(verdict("spans-numa") == "note 0-1");
}

BOOST_AUTO_TEST_CASE(one_code_may_be_a_warning_for_one_rank_and_a_note_for_another) {
  add("4-11", {1, 2});
  add("0-3,12-15", {0});
  BOOST_TEST(verdict("spans-numa") == "warning 1, note 0");
}

BOOST_AUTO_TEST_CASE(uneven_cores) {
  add("0-7");
  add("8-9");
  BOOST_TEST(verdict("uneven-cores") == "warning 1");
  confine("0-9");
  move(0, "0-3");
  move(1, "4-6");  // fewer threads, and as many cores
  BOOST_TEST(verdict("uneven-cores") == "none");
}

BOOST_AUTO_TEST_CASE(numa_nodes_may_give_different_shares) {
  add("0-3");
  add("4-7");
  add("8-15");
  BOOST_TEST(verdict("uneven-cores") == "note 0-1");
}

BOOST_AUTO_TEST_CASE(threads_stacked) {
  add("0-7").threads = {{0}, {0}, {2}};
  BOOST_TEST(verdict("threads-stacked") == "warning 0");
  ranks[0].threads = {{0, 1}, {0, 1}, {2}};
  BOOST_TEST(verdict("threads-stacked") == "none");
  ranks[0].threads.assign(17, CpuSet::parse("0-7"));
  BOOST_TEST(verdict("threads-stacked") == "note 0");
}

BOOST_AUTO_TEST_CASE(memory_remote) {
  add("0-7").memory_nodes = {1};
  BOOST_TEST(verdict("memory-remote") == "warning 0");
  ranks[0].allowed_memory = {1};
  BOOST_TEST(verdict("memory-remote") == "note 0");
  ranks[0].allowed_memory = {};
  for (const std::vector<int>& nodes : {std::vector{0}, {2}, {0, 1}, {}}) {
    ranks[0].memory_nodes = nodes;
    BOOST_TEST(verdict("memory-remote") == "none");
  }
}

BOOST_AUTO_TEST_CASE(gpu_remote) {
  add("0-3", {2});
  add("4-7", {0});
  BOOST_TEST(verdict("gpu-remote") == "warning 0");
  BOOST_TEST(judge().now.local_ranks == 1);
  BOOST_TEST(judge().best.local_ranks == 2);
  confine("0-7");
  BOOST_TEST(verdict("gpu-remote") == "note 0");
  confine("0-15");
  move(0, "8-11");
  BOOST_TEST(verdict("gpu-remote") == "none");
}

BOOST_AUTO_TEST_CASE(unknown_locality_is_not_remote) {
  facts.gpus[2].location.numa.reset();
  add("0-3", {2});
  BOOST_TEST(verdict("gpu-remote") == "none");
}

BOOST_AUTO_TEST_CASE(ranks_that_see_the_same_list_are_judged_by_modulo) {
  for (const char* cpus : {"8-11", "0-3", "4-7", "12-15"}) add(cpus, {0, 1, 2, 3});
  BOOST_TEST(judge().assumed_modulo);
  BOOST_TEST(verdict("gpu-remote") == "warning 0,2");
}

BOOST_AUTO_TEST_CASE(ranks_with_their_own_gpu_first_are_judged_by_it) {
  add("8-15", {2, 0, 1, 3});
  add("0-7", {0, 1, 2, 3});
  BOOST_TEST(!judge().assumed_modulo);
  BOOST_TEST(codes() == "idle-gpus");
}

BOOST_AUTO_TEST_CASE(gpu_uneven) {
  add("0-1", {0});
  add("2-3", {0});
  BOOST_TEST(verdict("gpu-uneven") == "note 0-1");  // GPUs idle, but no rank sees them
  for (RankState& rank : ranks) {
    for (const int gpu : {1, 2, 3}) rank.devices.denied.push_back(facts.gpus[gpu].id);
  }
  BOOST_TEST(verdict("gpu-uneven") == "none");
  BOOST_TEST(verdict("gpu-shared") == "note 0-1");
  ranks.pop_back();
  add("2-3", {0, 1});
  ranks.back().devices.gpus.push_back({facts.gpus[2].id});
  add("4-5", {1, 0});
  BOOST_TEST(verdict("gpu-uneven") == "warning 0-1");
}

BOOST_AUTO_TEST_CASE(a_mig_instance_beside_whole_gpus) {
  facts.gpus[0].mig = true;
  add("0-7", {0, 1});
  BOOST_TEST(verdict("gpu-uneven") == "warning 0");
  ranks.clear();
  add("0-3", {0});
  add("4-7", {1});
  BOOST_TEST(verdict("gpu-uneven") == "none");
  BOOST_TEST(verdict("gpus-unlike") == "note 0");
}

BOOST_AUTO_TEST_CASE(gpu_none) {
  add("0-3", {0});
  BOOST_TEST(verdict("gpu-none") == "none");
  add("4-7");
  BOOST_TEST(verdict("gpu-none") == "note 1");
  BOOST_TEST(judge().best.local_ranks == 1);
}

BOOST_AUTO_TEST_CASE(gpu_isolated) {
  add("0-3", {0}).devices.denied = {facts.gpus[2].id};
  add("4-7", {1});
  BOOST_TEST(verdict("gpu-isolated") == "none");  // what it is denied is another job's
  add("8-11", {2});
  BOOST_TEST(verdict("gpu-isolated") == "warning 0");
}

BOOST_AUTO_TEST_CASE(nic_remote) {
  add("0-7").nics = {"mlx5_1"};
  BOOST_TEST(verdict("nic-remote") == "warning 0");
  ranks[0].nics = {"mlx5_1", "mlx5_0"};
  BOOST_TEST(verdict("nic-remote") == "none");
  ranks[0].nics = {};
  facts.nics.erase(facts.nics.begin());
  BOOST_TEST(verdict("nic-remote") == "note 0");
}

BOOST_AUTO_TEST_CASE(gpu_nic_remote) {
  add("0-7", {0}).nics = {"mlx5_1"};
  BOOST_TEST(verdict("gpu-nic-remote") == "warning 0");
  ranks[0].nics = {"mlx5_0"};
  BOOST_TEST(verdict("gpu-nic-remote") == "none");
  add("8-15", {3});
  facts.nics.pop_back();
  BOOST_TEST(verdict("gpu-nic-remote") == "note 1");
}

BOOST_AUTO_TEST_CASE(nic_uneven) {
  add("0-3").nics = {"mlx5_0"};
  add("4-7").nics = {"mlx5_0"};
  BOOST_TEST(verdict("nic-uneven") == "none");  // the idle one is farther
  facts.nics[1].location.numa = 0;
  BOOST_TEST(verdict("nic-uneven") == "warning 0-1");
  ranks[1].nics = {"mlx5_1"};
  BOOST_TEST(verdict("nic-uneven") == "none");
  for (RankState& rank : ranks) rank.nics = {"mlx5_0", "mlx5_1"};
  BOOST_TEST(verdict("nic-uneven") == "none");

  // The second port of a card adds nothing where the first fills the PCIe link.
  for (RankState& rank : ranks) rank.nics = {"mlx5_0"};
  facts.nics[1].location = facts.nics[0].location;
  facts.nics[1].location.chain[0].address.function = 1;
  for (const int megabits : {100'000, 200'000}) {
    for (Nic& nic : facts.nics) nic.ports = {{1, PortState::up, megabits}};
    BOOST_TEST(verdict("nic-uneven") == (megabits == 100'000 ? "warning 0-1" : "none"));
  }
}

BOOST_AUTO_TEST_CASE(nic_slow) {
  for (Nic& nic : facts.nics) nic.ports = {{1, PortState::up, 200'000}, {2, PortState::down}};
  add("0-7").nics = {"mlx5_0"};
  BOOST_TEST(verdict("nic-slow") == "none");
  ranks[0].nics = {"mlx5_0:2"};
  BOOST_TEST(verdict("nic-slow") == "warning 0");
  ranks[0].nics = {"mlx5_0"};
  facts.nics[0].fabric = Fabric::roce;
  BOOST_TEST(verdict("nic-slow") == "note 0");  // it is as fast
  facts.nics[0].fabric = Fabric::infiniband;
  facts.nics[0].ports[0].megabits = 100'000;
  BOOST_TEST(verdict("nic-slow") == "warning 0");
  options.plan.nics = {"mlx5_0"};
  BOOST_TEST(verdict("nic-slow") == "none");
  options.plan.nics = {};
  facts.nics[0].fabric = Fabric::ethernet;
  BOOST_TEST(verdict("nic-slow") == "warning 0");
  ranks[0].nics = {"mlx5_0", "mlx5_1"};
  BOOST_TEST(verdict("nic-slow") == "none");
}

BOOST_AUTO_TEST_CASE(a_job_on_one_node_gets_no_nic_findings) {
  facts.nics[1].location.chain[0].link.trained_width = 4;
  add("0-7", {0}).nics = {"mlx5_1"};
  BOOST_TEST(codes() == "nic-remote gpu-nic-remote idle-cores link-degraded");
  options.several_nodes = false;
  BOOST_TEST(codes() == "idle-cores");
}

BOOST_AUTO_TEST_CASE(link_degraded) {
  add("0-7", {0});
  facts.gpus[1].location.chain[0].link.trained_width = 8;
  BOOST_TEST(verdict("link-degraded") == "none");  // no rank drives that one
  PciLink& link = facts.gpus[0].location.chain[0].link;
  link.trained_width = 8;
  BOOST_TEST(verdict("link-degraded") == "note 0");
  link.captured = true;
  BOOST_TEST(verdict("link-degraded") == "none");
}

BOOST_AUTO_TEST_CASE(without_cores_only_the_gpus_can_be_bettered) {
  facts.cores.clear();
  add("0-3", {2});
  add("8-11", {0});
  BOOST_TEST(verdict("gpu-remote") == "warning 0-1");
}

BOOST_AUTO_TEST_CASE(a_rank_on_another_machines_cpus_is_refused) {
  add("64-71");
  BOOST_TEST(fails_with(ErrorKind::input, "64-71", [&] { std::ignore = judge(); }));
}

BOOST_AUTO_TEST_CASE(a_slight_fault_does_not_hide_a_grave_one_with_the_same_message) {
  const Code code("gpu-remote");
  Faults faults;
  faults.add({.code = code, .ranks = {0}, .message = "far", .is_slight = true});
  for (const int rank : {1, 2}) faults.add({code, {rank}, "far"});
  BOOST_REQUIRE(faults.all().size() == 2U);
  BOOST_TEST(faults.all().back().ranks == std::vector({1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
