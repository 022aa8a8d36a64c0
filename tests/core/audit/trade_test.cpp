#include "core/audit/trade.hpp"

#include <algorithm>
#include <numeric>
#include <rankfit/testing/presets.hpp>

#include "core/audit/checks.hpp"
#include "tests/core/fixtures.hpp"
#include "tests/core/random_machines.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

std::pair<std::size_t, int> shape(const Topology& machine, const CpuSet& cpus) {
  return {machine.cores_of(cpus).size(), cpus.size()};
}

int pairs_on_one_core(const Topology& machine, const std::vector<CpuSet>& masks) {
  int pairs = 0;
  for (std::size_t one = 0; one < masks.size(); ++one) {
    const std::vector<int> cores = machine.cores_of(masks[one]);
    for (std::size_t other = 0; other < one; ++other)
      pairs +=
          std::ranges::find_first_of(cores, machine.cores_of(masks[other])) != cores.end() ? 1 : 0;
  }
  return pairs;
}

/// As the audit counts them, for the GPUs that it assumed before any task moved.
int local_tasks(const Topology& machine, const Plan& assumed, const std::vector<CpuSet>& masks) {
  return static_cast<int>(std::ranges::count_if(assumed.ranks, [&](Placement rank) {
    for (PlacedGpu& gpu : rank.gpus)
      gpu.distance = machine.distance(masks[rank.local_rank], *machine.locate(gpu.id));
    return is_local_to_gpus(rank);
  }));
}

/// Half the steps have equal masks that are dealt out core by core, and the rest any masks at all.
std::vector<RankState> random_step(Dice& dice, const Topology& machine) {
  const std::vector<int> cores = machine.cores_of(machine.allowed_cpus());
  const int count = dice.between(1, std::min(6, static_cast<int>(cores.size())));
  const bool is_dealt = dice.one_in(2);
  const bool see_alike = dice.one_in(2);
  std::vector<RankState> tasks;
  for (int task = 0; task < count; ++task) {
    CpuSet cpus;
    for (std::size_t at = task; is_dealt && at < cores.size() / count * count; at += count)
      cpus |= machine.cores()[cores[at]].cpus & machine.allowed_cpus();
    for (int left = dice.between(1, 2); !is_dealt && left > 0; --left)
      cpus.insert(dice.one_of(machine.allowed_cpus().to_vector()));
    const std::vector<int> gpus =
        see_alike || machine.gpus().empty() ? all_gpus(machine) : dice.some_of(all_gpus(machine));
    RankFacts facts = rank_on(machine, cpus, gpus);
    if (dice.one_in(8)) facts.process.allowed = cpus;
    tasks.push_back({task, facts.process, facts.devices});
  }
  return tasks;
}

std::vector<RankState> step_on(const Topology& machine, std::initializer_list<const char*> masks) {
  std::vector<RankState> tasks;
  for (const char* mask : masks) {
    const RankFacts facts = rank_on(machine, CpuSet::parse(mask), all_gpus(machine));
    tasks.push_back({static_cast<int>(tasks.size()), facts.process, facts.devices});
  }
  return tasks;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(trades)

BOOST_AUTO_TEST_CASE(the_safe_promise_holds_on_random_machines_and_bindings) {
  Dice dice(23);
  int gains = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Topology machine = random_machine(dice, 4, 4);
    const std::vector<RankState> tasks = random_step(dice, machine);
    const Trade trade = trade_cpus(machine, tasks);

    CpuSet held;
    for (const RankState& task : tasks) held |= task.process.cpus;
    for (const RankState& task : tasks) {
      const CpuSet& after = trade.after.at(task.rank);
      BOOST_TEST(trade.before.at(task.rank) == task.process.cpus);
      BOOST_TEST((shape(machine, after) == shape(machine, task.process.cpus)));
      BOOST_TEST((held & task.process.allowed).includes(after));
    }
    BOOST_TEST(pairs_on_one_core(machine, trade.after) <= pairs_on_one_core(machine, trade.before));

    const Plan assumed = audit(machine, tasks).plan;
    BOOST_TEST(trade.local_before == local_tasks(machine, assumed, trade.before));
    BOOST_TEST(trade.local_after == local_tasks(machine, assumed, trade.after));
    std::vector<CpuSet> masks = trade.before;
    std::ranges::sort(masks);
    int best = 0;
    do {
      const bool is_allowed = std::ranges::all_of(tasks, [&](const RankState& task) {
        return shape(machine, masks[task.rank]) == shape(machine, task.process.cpus) &&
               task.process.allowed.includes(masks[task.rank]);
      });
      if (is_allowed) best = std::max(best, local_tasks(machine, assumed, masks));
    } while (std::ranges::next_permutation(masks).found);
    BOOST_TEST(trade.local_after >= best);

    // Where there is nothing to gain, nothing moves.
    std::vector<RankState> moved = tasks;
    for (RankState& task : moved) task.process.cpus = trade.after[task.rank];
    if (machine.gpus().empty()) BOOST_TEST((trade.after == trade.before));
    BOOST_TEST((trade_cpus(machine, moved).after == trade.after));
    gains += trade.local_after > trade.local_before ? 1 : 0;
  }
  BOOST_TEST(gains > 40);
}

BOOST_AUTO_TEST_CASE(frontiers_tasks_get_the_cores_that_its_guide_gives_them) {
  const Topology machine = testing::preset("frontier");
  const Trade trade = trade_cpus(machine, step_on(machine, {"1-7", "9-15", "17-23", "25-31",
                                                            "33-39", "41-47", "49-55", "57-63"}));
  std::vector<int> first;
  first.reserve(trade.after.size());
  for (const CpuSet& cpus : trade.after) first.push_back(cpus.first());
  BOOST_TEST(first == (std::vector{49, 57, 17, 25, 1, 9, 33, 41}));
  BOOST_TEST(trade.local_before == 2);
  BOOST_TEST(trade.local_after == 8);
}

BOOST_AUTO_TEST_CASE(masks_that_straddle_the_sockets_are_cut_again) {
  const Topology machine = testing::preset("two-socket");
  const CpuSet& one = machine.packages().at(0);
  const CpuSet& other = machine.packages().at(1);
  std::vector<RankState> tasks = step_on(machine, {"0", "0", "0", "0"});
  for (RankState& task : tasks)
    task.process.cpus = {one.first() + task.rank, other.first() + task.rank};
  const Trade trade = trade_cpus(machine, tasks);
  for (const RankState& task : tasks)
    BOOST_TEST(machine.gpus()[task.rank].location.local_cpus.includes(trade.after[task.rank]));
}

BOOST_AUTO_TEST_CASE(masks_inside_one_socket_are_not_cut_again) {
  const Topology machine = testing::preset("two-socket");
  const int one = machine.packages().at(0).first();
  const int other = machine.packages().at(1).first();
  std::vector<RankState> tasks = step_on(machine, {"0", "0", "0", "0"});
  const std::vector<CpuSet> masks{
      {one, one + 2}, {one + 1, other}, {one + 3, other + 2}, {other + 1, other + 3}};
  for (RankState& task : tasks) task.process.cpus = masks[task.rank];
  BOOST_TEST(trade_cpus(machine, tasks).after ==
             (std::vector<CpuSet>{masks[0], {one + 1, one + 3}, {other, other + 2}, masks[3]}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
