// Fault x rank x step x operation, at random from a fixed seed.

#include <random>
#include <rankfit/collectives.hpp>
#include <rankfit/order.hpp>
#include <rankfit/place.hpp>
#include <rankfit/testing/cluster.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>
#include <set>

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

using Value = testing::Brittle<std::string>;

/// The first five are the FaultKinds.
enum class Mishap { header, shortened, lengthened, stray, leave, source, encoder, decoder, count };
/// Those after `agree` are made of several others, and read a machine and its GPUs.
enum class Collective {
  broadcast,
  scatter,
  gather,
  all_gather,
  agree,
  place,
  reorder,
  cart_create,
  count
};

struct Trial {
  Mishap mishap;
  Collective collective;
  int ranks, victim, root, step, byte;
  std::size_t length;

  [[nodiscard]] std::vector<testing::Fault> faults() const {
    if (mishap > Mishap::leave) return {};
    return {{static_cast<testing::FaultKind>(mishap), victim, step, byte}};
  }

  [[nodiscard]] Value value_of(int rank) const {
    return {std::string(length + rank, 'v'), mishap == Mishap::encoder && rank == victim,
            mishap == Mishap::decoder && rank == victim};
  }

  /// Whether the victim's value is encoded, which a root's own never is.
  [[nodiscard]] bool victim_travels() const {
    if (collective >= Collective::agree || ranks == 1) return false;
    if (collective == Collective::all_gather) return true;
    return (victim == root) == (collective == Collective::broadcast);
  }
};

Trial draw_trial(std::mt19937& random) {
  const auto below = [&](auto bound) {
    return static_cast<decltype(bound)>(random() % static_cast<unsigned>(bound));
  };
  const int ranks = 1 + below(8);
  const Collective collective = below(Collective::count);
  return {below(Mishap::count),
          collective,
          ranks,
          below(ranks),
          below(ranks),
          below(collective > Collective::agree ? 32 : 6),
          below(16),
          below(2) == 0 ? 9U : 2'000U};
}

bool perform_on_machine(Communicator& job, const Trial& trial) {
  static const testing::FakeTopologySource machine(testing::preset("juwels-booster"));
  static const testing::FakeDeviceSource working(machine.topology());
  static const testing::FakeDeviceSource broken = testing::FakeDeviceSource::failing("broken");
  const auto& devices =
      trial.mishap == Mishap::source && job.rank() == trial.victim ? broken : working;
  if (trial.collective == Collective::place) {
    const Placement placement = place(job, machine, devices);
    return placement.rank == job.rank() && placement.gpus.size() == 1;
  }
  const std::unique_ptr<Communicator> renumbered =
      trial.collective == Collective::reorder
          ? reorder(job, machine, devices, {{(job.rank() + 2) % trial.ranks, 100}})
          : cart_create(job, machine, devices, {trial.ranks}, {1});
  const std::vector<int> numbers = all_gather(*renumbered, renumbered->rank());
  return numbers[renumbered->rank()] == renumbered->rank() && numbers.back() == trial.ranks - 1;
}

/// Reads a source and then makes the call. True if the right values came.
bool perform(Communicator& job, const Trial& trial) {
  if (trial.collective > Collective::agree) return perform_on_machine(job, trial);
  const int rank = job.rank();
  const Value own = agree(job, [&] {
    if (trial.mishap == Mishap::source && rank == trial.victim) throw Error(ErrorKind::device, "");
    return trial.value_of(rank);
  });
  std::vector<Value> all(trial.ranks);
  for (int owner = 0; owner < trial.ranks; ++owner) all[owner] = trial.value_of(owner);
  const auto complete = [&](const std::vector<Value>& values) {
    return std::ranges::equal(values, all, {}, &Value::value, &Value::value);
  };
  const bool is_root = rank == trial.root;
  switch (trial.collective) {
    case Collective::broadcast:
      return broadcast(job, is_root ? std::optional(own) : std::nullopt, trial.root).value ==
             all[trial.root].value;
    case Collective::scatter:
      return scatter(job, is_root ? std::optional(all) : std::nullopt, trial.root).value ==
             own.value;
    case Collective::gather:
      return complete(gather(job, own, trial.root).value_or(all));
    case Collective::all_gather:
      return complete(all_gather(job, own));
    default:
      return agree(job, [] { return true; });
  }
}

struct Ending {
  std::set<std::pair<std::string, std::string>> outcomes;  ///< kinds and messages, over all ranks
  bool struck = false;
  bool deadlocked = false;
  int ranks_working_afterwards = 0;
};

Ending run_trial(const Trial& trial, std::uint64_t seed) {
  Ending ending;
  const auto program = [&](Communicator& job) {
    testing::FaultyCommunicator faulty(job, trial.faults());
    try {
      ending.outcomes.emplace(perform(faulty, trial) ? "delivered" : "garbled", "");
    } catch (const CollectiveError& error) {
      ending.outcomes.emplace(to_string(error.kind()), error.what());
    } catch (const testing::RankLeft&) {
      ending.struck = ending.struck || faulty.strikes() > 0;
      return;
    }
    ending.struck = ending.struck || faulty.strikes() > 0;
    if (all_gather(job, job.rank()).back() == trial.ranks - 1) ++ending.ranks_working_afterwards;
  };
  try {
    std::vector<int> nodes(trial.ranks);
    for (int rank = 0; rank < trial.ranks; ++rank) nodes[rank] = rank / 3;
    testing::Cluster::from_node_map(nodes, {.seed = seed}).run(program);
  } catch (const testing::Deadlock& deadlock) {
    ending.deadlocked =
        mentions(deadlock.what(), "rank " + std::to_string(trial.victim) + ": left");
  }
  return ending;
}

std::string expected_outcome(const Trial& trial, bool struck) {
  if (trial.mishap == Mishap::source) return "device";
  if (trial.mishap > Mishap::source) return trial.victim_travels() ? "wire" : "delivered";
  if (!struck) return "delivered";
  if (trial.mishap == Mishap::leave) return "left";
  return trial.mishap == Mishap::stray ? "preflight" : "protocol";
}

void sweep_faults(int wanted_faults) {
  std::mt19937 random(2024);
  std::set<std::pair<Mishap, Collective>> covered;
  for (int faults = 0, number = 0; faults < wanted_faults; ++number) {
    BOOST_TEST_CHECKPOINT("trial " << number);
    const Trial trial = draw_trial(random);
    const Ending ending = run_trial(trial, number);
    const std::string expected = expected_outcome(trial, ending.struck);
    if (expected == "left") {
      BOOST_REQUIRE_MESSAGE(ending.deadlocked || trial.ranks == 1, "trial " << number);
    } else {
      BOOST_REQUIRE_MESSAGE(ending.outcomes.size() == 1 &&
                                ending.outcomes.begin()->first == expected &&
                                ending.ranks_working_afterwards == trial.ranks,
                            "trial " << number << " should end as " << expected);
    }
    if (expected == "delivered") continue;
    ++faults;
    covered.emplace(trial.mishap, trial.collective);
  }
  // All pairs but agree's three with a frame fault, and a serialiser's two where no Value travels.
  BOOST_TEST(covered.size() == 8U * 8 - 3 - 2 * 4);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sweep)

BOOST_AUTO_TEST_CASE(every_fault_ends_in_one_error_or_a_named_deadlock) { sweep_faults(10'000); }

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(long_sweep)

BOOST_AUTO_TEST_CASE(and_so_do_a_million) { sweep_faults(1'000'000); }

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
