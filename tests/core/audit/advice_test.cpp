// Over random machines and options: a plan passes its own audit, and advice does what it says.

#include "core/audit/advice.hpp"

#include <set>

#include "base/text.hpp"
#include "core/audit/remedy.hpp"
#include "core/options/placement_options.hpp"
#include "formats/site/user_options.hpp"
#include "tests/core/random_machines.hpp"

namespace rankfit::tests {
namespace {

PlanOptions random_options(Dice& dice, const Topology& machine) {
  PlanOptions options{.no_smt = dice.one_in(4), .oversubscribe = dice.one_in(3)};
  const std::vector<int> cpus = machine.cpus().to_vector();
  if (dice.one_in(4)) options.reserve = {dice.one_of(cpus)};
  if (dice.one_in(5)) {
    options.cpus.emplace();
    for (const int cpu : dice.some_of(cpus)) options.cpus->insert(cpu);
  }
  if (dice.one_in(2))
    options.cores_per_rank = dice.one_of<int>({1, 2, 3, 5, all_cores, equal_cores});
  if (dice.one_in(3)) options.gpus_per_rank = dice.one_of<int>({0, 2, 3, all_devices});
  if (dice.one_in(5)) options.nics_per_rank = dice.one_of<int>({0, 2, all_devices});
  if (dice.one_in(5) && !machine.gpus().empty())
    options.gpu_indexes = dice.some_of(all_gpus(machine));
  if (dice.one_in(6))
    options.map_by = dice.one_of<std::string>({"ppr:2:socket", "ppr:1:gpu", "numa", "ppr:1:core"});
  if (dice.one_in(8))
    options.bind_to = dice.one_of<std::string>({"core", "numa", "socket", "none"});
  if (dice.one_in(8)) options.rank_by = dice.one_of<std::string>({"socket", "gpu"});
  return options;
}

/// Nothing for a request that is refused.
template <class Work>
std::optional<Plan> unless_refused(Work work) {
  try {
    return work();
  } catch (const Error& error) {
    BOOST_REQUIRE((error.kind() == ErrorKind::input));
    return std::nullopt;
  }
}

std::set<std::string> warnings_of(const Plan& plan) {
  std::set<std::string> codes;
  for (const Finding& finding : plan.findings) {
    if (finding.severity == Severity::warning) codes.insert(finding.code);
  }
  return codes;
}

int shared_gpus(const Plan& plan) {
  return static_cast<int>(std::ranges::count_if(gpu_loads(plan.ranks),
                                                [](const auto& load) { return load.second > 1; }));
}

/// The ranks as `rankfit run` leaves them, each with a thread for each of its cores.
std::vector<RankState> as_run_leaves(const Topology& machine, const Plan& plan,
                                     std::span<const PlanOptions> options) {
  std::vector<RankState> states;
  for (const Placement& rank : plan.ranks) {
    RankState& state =
        states.emplace_back(RankState{.rank = rank.rank,
                                      .process = {"node", rank.cpus, machine.allowed_cpus()},
                                      .options = options[rank.rank % options.size()]});
    for (const PlacedGpu& gpu : rank.gpus) state.gpus.push_back(gpu.id);
    for (const PlacedNic& nic : rank.nics) state.nics.push_back(nic.name);
    state.threads.assign(rank.cores, rank.cpus);
    state.devices = (rank.gpus.empty() ? testing::FakeDeviceSource(machine)
                                       : testing::FakeDeviceSource(machine, state.gpus))
                        .visible_gpus();
  }
  return states;
}

/// Ranks that a launcher bound with no thought for the machine.
std::vector<RankFacts> random_ranks(Dice& dice, const Topology& machine) {
  std::vector<RankFacts> ranks(dice.between(1, 5));
  const bool see_all = machine.gpus().empty() || dice.one_in(2);
  for (RankFacts& rank : ranks) {
    CpuSet cpus = machine.allowed_cpus() & dice.one_of<CpuSet>({dice.one_of(machine.cores()).cpus,
                                                                dice.one_of(machine.domains()).cpus,
                                                                dice.one_of(machine.packages())});
    if (cpus.empty() || dice.one_in(6)) cpus = machine.allowed_cpus();
    rank = rank_on(machine, cpus,
                   see_all ? all_gpus(machine) : std::vector{dice.one_of(all_gpus(machine))});
  }
  return ranks;
}

void expect_sound(const Plan& before, const Finding& finding, const std::optional<Plan>& after) {
  BOOST_REQUIRE(after.has_value());
  BOOST_REQUIRE(std::ranges::count(after->findings, finding.code, &Finding::code) == 0);
  BOOST_REQUIRE(std::ranges::includes(warnings_of(before), warnings_of(*after)));
  BOOST_REQUIRE(shared_gpus(*after) <= shared_gpus(before));
}

JobReport report_of(const Topology& machine, const std::vector<RankReport>& ranks) {
  JobReport job{.layouts = {lay_out_node(machine, ranks, {.several_nodes = true})},
                .nodes = {{"host"}}};
  for (const RankReport& rank : ranks) job.nodes.front().ranks.push_back(rank.state.rank);
  return job;
}

/// What `rankfit run` makes of the options that show suggests for each rank; none without a
/// warning.
std::vector<Settings> suggested_settings(const Topology& machine,
                                         const std::vector<RankReport>& ranks) {
  const JobReport job = report_of(machine, ranks);
  const Remedy remedy = remedy_for(job, summarise(job).findings);
  std::vector<Settings> settings(remedy.by_ranks.empty() ? 0 : ranks.size(), Settings(Use::run));
  for (const auto& [numbers, flags] : remedy.by_ranks) {
    std::string line;
    for (const std::string& flag : flags) add_item(line, " ", flag);
    for (const int rank : numbers) settings[rank] = settings[rank].with(parse_user_options(line));
  }
  return settings;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(advice)

BOOST_AUTO_TEST_CASE(a_plan_without_warnings_passes_its_own_audit) {
  Dice dice(15);
  int audited = 0;
  for (int trial = 0; trial < 1200; ++trial) {
    const Topology machine = with_links_and_nics(dice, random_machine(dice, 8, 6));
    const PlanOptions options = random_options(dice, machine);
    const int ranks = dice.between(1, 8);
    BOOST_TEST_INFO_SCOPE("trial " << trial << ", " << ranks << " ranks, " << to_line(options));
    const std::optional<Plan> planned =
        unless_refused([&] { return plan(machine, ranks, options); });
    if (!planned || !warnings_of(*planned).empty()) continue;
    const std::set<std::string> warnings =
        warnings_of(audit(machine, as_run_leaves(machine, *planned, {&options, 1})).plan);
    BOOST_TEST(warnings.empty(), (warnings.empty() ? "" : *warnings.begin()));
    ++audited;
  }
  BOOST_TEST(audited > 300);
}

BOOST_AUTO_TEST_CASE(a_plans_advice_mends_its_finding_and_harms_nothing) {
  Dice dice(16);
  int followed = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Topology machine = with_links_and_nics(dice, random_machine(dice, 8, 6));
    const PlanOptions options = random_options(dice, machine);
    const int ranks = dice.between(1, 8);
    const Plan before =
        unless_refused([&] { return plan(machine, ranks, options); }).value_or(Plan());
    for (const Finding& finding : before.findings) {
      BOOST_TEST(finding.message.find("--") == std::string::npos);
      for (const OptionSetting& setting : finding.advice) {
        BOOST_TEST_INFO_SCOPE("trial " << trial << ", " << finding.code << ": " << setting.name);
        PlanOptions advised = options;
        const bool counts_ranks = setting.name == "ranks-per-node";
        if (!counts_ranks) set_option(advised, setting);
        expect_sound(before, finding, unless_refused([&] {
                       return plan(machine, counts_ranks ? std::stoi(setting.value) : ranks,
                                   advised);
                     }));
        ++followed;
      }
    }
  }
  BOOST_TEST(followed > 200);
}

BOOST_AUTO_TEST_CASE(so_does_the_advice_to_running_ranks_which_stays_inside_the_job) {
  Dice dice(17);
  int followed = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const Topology machine = random_machine(dice, 4, 4);
    std::vector<RankFacts> ranks = random_ranks(dice, machine);
    for (RankFacts& rank : ranks) rank.process.shares_node = trial % 2 == 0;
    const CpuPolicy policy = dice.one_in(2) ? CpuPolicy::keep : CpuPolicy::divide;
    const Plan before =
        unless_refused([&] { return decided(machine, ranks, policy); }).value_or(Plan());
    for (const Finding& finding : before.findings) {
      for (const OptionSetting& setting : finding.advice) {
        BOOST_TEST_INFO_SCOPE("trial " << trial << ", " << finding.code << ": " << setting.name);
        BOOST_REQUIRE(trial % 2 != 0 || setting.value != "widen");
        expect_sound(
            before, finding,
            explained_plan(DecidedNode(following(request_of(machine, ranks, policy), setting))));
        ++followed;
      }
    }
  }
  BOOST_TEST(followed > 100);
}

BOOST_AUTO_TEST_CASE(the_audits_remedy_leaves_no_warning_and_stays_inside_the_job) {
  Dice dice(18);
  int mended = 0;
  for (int trial = 0; trial < 500; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Topology machine = with_links_and_nics(dice, random_machine(dice, 4, 4));
    const bool shares_node = trial % 2 == 0;
    std::vector<RankFacts> ranks = random_ranks(dice, machine);
    std::vector<RankReport> reports;
    CpuSet held;
    std::set<int> seen;
    for (RankFacts& rank : ranks) {
      rank.process.shares_node = shares_node;
      reports.push_back({{static_cast<int>(reports.size()), rank.process, rank.devices}});
      if (!machine.nics().empty()) reports.back().state.nics = {machine.nics().front().name};
      held |= rank.process.cpus;
      for (const VisibleGpu& gpu : rank.devices.gpus) seen.insert(gpu.id.pci.bus - 1);
    }
    const std::vector<Settings> remedy = suggested_settings(machine, reports);
    if (remedy.empty()) continue;

    std::vector<PlanOptions> options;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      ranks[rank] = rank_on(machine, shares_node ? held : machine.allowed_cpus(),
                            std::vector(seen.begin(), seen.end()));
      ranks[rank].request = request_in(options.emplace_back(remedy[rank]->placement));
    }
    const Plan relaunched =
        decided(machine, ranks, remedy.front().place_options(CpuPolicy::divide).cpu_policy,
                with_request(options.front(), {}));
    std::vector<RankState> states = as_run_leaves(machine, relaunched, options);
    for (RankState& state : states) {
      state.process.shares_node = shares_node;
      BOOST_REQUIRE(!shares_node || held.includes(state.process.cpus));
      const EnvironmentChanges changes =
          program_environment(relaunched.ranks[state.rank], ranks[state.rank].devices, {},
                              remedy[state.rank]->environment);
      BOOST_TEST(std::ranges::count(changes.findings, "nic-unset", &Finding::code) == 0);
    }
    const std::set<std::string> warnings = warnings_of(audit(machine, states).plan);
    BOOST_TEST(warnings.empty(), (warnings.empty() ? "" : *warnings.begin()));
    ++mended;
  }
  BOOST_TEST(mended > 150);
}

BOOST_AUTO_TEST_CASE(a_transport_is_suggested_only_if_it_can_be_steered_to_the_nics) {
  const auto line_for = [](const char* preset, const char* nic, const char* variable) {
    const Topology machine = testing::preset(preset);
    const Plan planned = plan(machine);
    std::vector<RankReport> reports;
    for (RankState& state :
         as_run_leaves(machine, planned, std::vector<PlanOptions>(planned.ranks.size()))) {
      state.nics = {nic};
      reports.push_back({.state = std::move(state), .nic_source = variable});
    }
    const JobReport job = report_of(machine, reports);
    return remedy_for(job, summarise(job).findings).one_line();
  };
  BOOST_TEST(line_for("frontier", "cxi0", "FI_CXI_DEVICE_NAME") ==
             "rankfit run --cpus all --set ofi --");
  BOOST_TEST(line_for("juwels-booster", "mlx5_0", "UCX_NET_DEVICES") ==
             "rankfit run --cpus all --set ucx,ofi --");
  BOOST_TEST(line_for("juwels-booster", "mlx5_0", "NCCL_IB_HCA") ==
             "env -u NCCL_IB_HCA rankfit run --cpus all --set ucx,ofi --");
}

BOOST_AUTO_TEST_CASE(a_plan_and_the_audit_of_its_binding_have_the_same_findings) {
  const auto summary = [](const Plan& judged) {
    std::set<std::pair<std::string, std::vector<int>>> codes;
    for (const Finding& finding : judged.findings) codes.emplace(finding.code, finding.ranks);
    return codes;
  };
  int compared = 0;
  for (const char* preset : {"juwels-booster", "frontier", "dgx-a100", "two-socket"}) {
    const Topology machine = testing::preset(preset);
    const int cores = static_cast<int>(machine.cores().size());
    for (const int ranks : {2, 3, 4, 8}) {
      for (const int each : {1, cores / ranks / 2, cores / ranks}) {
        BOOST_TEST_INFO_SCOPE(preset << ", " << ranks << " ranks of " << each);
        const PlanOptions options{.cores_per_rank = each, .no_smt = true};
        const Plan planned = plan(machine, ranks, options);
        std::vector<RankState> states =
            as_run_leaves(machine, planned, std::vector(ranks, options));
        for (RankState& state : states) {
          state.gpus = {state.devices.gpus.front().id};
          state.devices = testing::FakeDeviceSource(machine).visible_gpus();
        }
        const Plan audited = audit(machine, states, {.several_nodes = false}).plan;
        BOOST_TEST((summary(audited) == summary(planned)));
        for (const Placement& rank : planned.ranks)
          BOOST_TEST((audited.ranks[rank.rank].gpus.at(0).distance == rank.gpus.at(0).distance));
        compared += summary(planned).contains({"gpu-remote", {0, 1, 2, 3}}) ? 1 : 0;
      }
    }
  }
  BOOST_TEST(compared > 0);
}

BOOST_AUTO_TEST_CASE(advice_that_would_not_work_is_not_given) {
  const Topology dgx = testing::preset("dgx-a100");
  BOOST_TEST(finding(plan(dgx, 6), "idle-gpus") ==
             "2 of the node's 8 GPUs idle; 8 ranks a node would fix this");
  const Topology juwels = testing::preset("juwels-booster");
  BOOST_TEST(plan(juwels, 25, {.cores_per_rank = 1}).findings.at(0).advice.empty());

  // No rank holds a CPU beside a GPU, so only widening helps.
  const std::vector ranks{rank_on(juwels, {0}), rank_on(juwels, {12})};
  BOOST_TEST(mentions(finding(decided(juwels, ranks), "gpu-remote"), "; cpu_policy=widen "));
  BOOST_TEST(mentions(
      finding(decided(juwels, ranks, CpuPolicy::keep, {.style = OptionStyle::flags}), "gpu-remote"),
      "; --cpus all "));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
