#include "core/job/workers.hpp"

#include <algorithm>
#include <rankfit/testing/presets.hpp>

#include "core/job/near.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

const PlaceOptions dividing{.cpu_policy = CpuPolicy::divide};

struct ObservedProcess : TopologySource, DeviceSource {
  explicit ObservedProcess(Topology described)
      : machine(std::move(described)), facts{"here", machine.cpus(), machine.cpus()} {}

  [[nodiscard]] Topology topology() const override { return machine; }
  [[nodiscard]] ProcessFacts process() const override { return facts; }
  [[nodiscard]] VisibleGpus visible_gpus() const override { return devices; }

  Topology machine;
  ProcessFacts facts;
  VisibleGpus devices{DriverState::ready};
};

Plan plan_near(const ObservedProcess& worker, std::string_view gpu, const PlaceOptions& options) {
  RankSources sources(worker, worker);
  return rankfit::plan_near(sources, gpu, options);
}

Plan plan_workers(const ObservedProcess& parent, std::optional<int> count,
                  const PlaceOptions& options) {
  RankSources sources(parent, parent);
  return rankfit::plan_workers(sources, count, options);
}

/// An unbound process that sees the GPUs with these indexes in the machine's list.
ObservedProcess process_on(std::string_view preset, const std::vector<int>& visible) {
  const Topology machine = testing::preset(preset);
  ObservedProcess parent(machine);
  const VisibleGpus all = gpus_as_planned(machine, PlanOptions());
  for (const int index : visible) parent.devices.gpus.push_back(all.gpus.at(index));
  return parent;
}

Placement near_first_gpu(const ObservedProcess& worker, const PlaceOptions& options = dividing) {
  return plan_near(worker, "0", options).ranks.at(0);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(workers)

BOOST_AUTO_TEST_CASE(a_pool_keeps_to_what_its_parent_has) {
  ObservedProcess parent = process_on("frontier", {5, 4, 0});
  parent.facts.cpus = CpuSet::parse("0-15,48-51");
  const Plan pool = plan_workers(parent, std::nullopt, dividing);
  BOOST_TEST_REQUIRE(pool.ranks.size() == 3);
  for (const Placement& worker : pool.ranks) {
    BOOST_TEST(parent.facts.cpus.includes(worker.cpus));
    BOOST_TEST((parent.devices.gpus.at(worker.gpus.at(0).ordinal).id == worker.gpus[0].id));
    BOOST_TEST(to_string(worker.gpus[0].distance) == "local");
    BOOST_TEST(worker.host == "here");
  }
  BOOST_TEST(fails_with(ErrorKind::input, "not -1", [&] { plan_workers(parent, -1, dividing); }));
}

BOOST_AUTO_TEST_CASE(workers_that_each_see_one_gpu_get_its_cores_and_keep_them) {
  for (const std::string_view preset : testing::preset_names()) {
    CpuSet taken;
    for (int gpu = 0; gpu < std::ssize(testing::preset(preset).gpus()); ++gpu) {
      BOOST_TEST_INFO_SCOPE(preset << ", GPU " << gpu);
      ObservedProcess worker = process_on(preset, {gpu});
      const Placement first = near_first_gpu(worker);
      BOOST_TEST((first.gpus.at(0).id == worker.devices.gpus[0].id));
      BOOST_TEST(first.gpus[0].ordinal == 0);
      BOOST_TEST(to_string(first.gpus[0].distance) == "local");
      BOOST_TEST(!taken.intersects(first.cpus));
      taken |= first.cpus;
      worker.facts.cpus = first.cpus;
      BOOST_TEST(near_first_gpu(worker).cpus == first.cpus);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_bound_worker_stays_inside_its_cpus_unless_it_asks_for_all) {
  ObservedProcess worker = process_on("frontier", {0});
  worker.facts.cpus = CpuSet::parse("0-15");
  const Plan confined = plan_near(worker, "0", dividing);
  BOOST_TEST(worker.facts.cpus.includes(confined.ranks.at(0).cpus));
  BOOST_TEST(std::ranges::count(confined.findings, "gpu-remote", &Finding::code) == 1);
  BOOST_TEST(near_first_gpu(worker, {.cpu_policy = CpuPolicy::widen}).cpus ==
             CpuSet::parse("48-55,112-119"));
}

BOOST_AUTO_TEST_CASE(no_cores_are_kept_for_another_jobs_gpus) {
  ObservedProcess worker = process_on("frontier", {4});
  worker.facts.cpus = worker.facts.allowed = CpuSet::parse("0-15");
  BOOST_TEST(near_first_gpu(worker).cores == 2);
  for (const int other : {0, 1, 2, 3, 6, 7})
    worker.devices.denied.push_back(worker.machine.gpus()[other].id);
  BOOST_TEST(near_first_gpu(worker).cpus == CpuSet::parse("0-7"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
