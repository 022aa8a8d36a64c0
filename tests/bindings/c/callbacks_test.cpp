#include <rankfit/core.h>

#include <array>
#include <rankfit/testing/cluster.hpp>
#include <vector>

#include "bindings/c/callback_communicator.hpp"
#include "tests/support/support.hpp"
#include "tests/transport/contract.hpp"

namespace rankfit::tests {
namespace {

Communicator& behind(void* context) { return *static_cast<Communicator*>(context); }

template <class Byte, class Address>
std::vector<std::span<Byte>> parts_at(Address* all, const std::size_t* lengths, int count) {
  std::vector<std::span<Byte>> parts;
  auto* next = static_cast<Byte*>(all);
  for (int rank = 0; lengths != nullptr && rank < count; next += lengths[rank++]) {
    parts.emplace_back(next, lengths[rank]);
  }
  return parts;
}

/// The callbacks that a user would write, here over the simulated cluster.
rankfit_communicator callbacks_of(Communicator& ranks) {
  rankfit_communicator made{sizeof made, &ranks, ranks.rank(), ranks.size()};
  made.all_reduce_min = [](void* context, std::int64_t* words, std::size_t count) {
    const std::span bits(reinterpret_cast<std::uint64_t*>(words), count);
    for (std::uint64_t& word : bits) word += std::uint64_t{1} << 63;
    behind(context).all_reduce_min(bits);
    for (std::uint64_t& word : bits) word -= std::uint64_t{1} << 63;
    return 0;
  };
  made.broadcast = [](void* context, void* bytes, std::size_t length, int root) {
    behind(context).broadcast({static_cast<std::byte*>(bytes), length}, root);
    return 0;
  };
  made.scatter = [](void* context, const void* all, const std::size_t* lengths, void* own,
                    std::size_t length, int root) {
    behind(context).scatter(parts_at<const std::byte>(all, lengths, behind(context).size()),
                            {static_cast<std::byte*>(own), length}, root);
    return 0;
  };
  made.gather = [](void* context, const void* own, std::size_t length, void* all,
                   const std::size_t* lengths, int root) {
    behind(context).gather({static_cast<const std::byte*>(own), length},
                           parts_at<std::byte>(all, lengths, behind(context).size()), root);
    return 0;
  };
  made.split_by_node = [](void* context, rankfit_communicator* node) {
    node->context = behind(context).split_by_node().release();
    node->rank = behind(node->context).rank();
    node->size = behind(node->context).size();
    return 0;
  };
  made.release = [](void* context) { delete &behind(context); };
  return made;
}

struct WithoutGpus {
  WithoutGpus() {
    rankfit_options_create(&options);
    rankfit_options_set(options, "gpus-per-rank", "0");
  }
  WithoutGpus(const WithoutGpus&) = delete;
  WithoutGpus& operator=(const WithoutGpus&) = delete;
  ~WithoutGpus() {
    rankfit_free(placement);
    rankfit_order_free(order);
    rankfit_options_free(options);
  }

  int place(const rankfit_communicator& job) {
    rankfit_free(placement);
    return rankfit_place_over(&job, options, &placement);
  }

  rankfit_options* options = nullptr;
  rankfit_placement* placement = nullptr;
  rankfit_order* order = nullptr;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(callbacks)

BOOST_AUTO_TEST_CASE(they_meet_the_contract_of_a_communicator) {
  const std::vector<int> node_of_rank{0, 1, 0, 2, 1, 0};
  BOOST_CHECK_NO_THROW(testing::Cluster::from_node_map(node_of_rank).run([&](Communicator& ranks) {
    const rankfit_communicator made = callbacks_of(ranks);
    const std::unique_ptr<Communicator> job = c::callback_communicator(&made, {});
    check_communicator_contract(*job, node_of_rank);
    check_collectives_fail_together(*job);
  }));
}

BOOST_AUTO_TEST_CASE(ranks_are_placed_by_node_and_fail_together) {
  testing::Cluster({3, 2}).run([&](Communicator& ranks) {
    WithoutGpus call;
    rankfit_communicator job = callbacks_of(ranks);
    BOOST_TEST(call.place(job) == RANKFIT_SUCCESS);
    BOOST_TEST(rankfit_rank(call.placement) == ranks.rank());
    BOOST_TEST(rankfit_local_rank(call.placement) == ranks.rank() % 3);

    job.split_by_node = nullptr;
    BOOST_TEST(call.place(job) == RANKFIT_SUCCESS);
    BOOST_TEST(rankfit_local_rank(call.placement) == ranks.rank());

    if (ranks.rank() == 3) rankfit_options_set(call.options, "mem", "far");
    BOOST_TEST(call.place(job) == RANKFIT_ERROR_INPUT);
    BOOST_TEST(mentions(rankfit_error_message(call.placement), "rank 3: mem: 'far'"));
  });
}

BOOST_AUTO_TEST_CASE(partners_come_to_share_a_node) {
  testing::Cluster({2, 2, 2, 2}).run([&](Communicator& ranks) {
    WithoutGpus call;
    const rankfit_communicator job = callbacks_of(ranks);
    const int partner = (ranks.rank() + 4) % 8;
    const std::int64_t bytes = 100;
    BOOST_TEST(rankfit_order_create(&job, 1, &partner, &bytes, call.options, &call.order) ==
               RANKFIT_SUCCESS);
    BOOST_TEST(mentions(rankfit_order_json(call.order), "\"inter_node_bytes\":800"));
    BOOST_TEST(mentions(rankfit_order_json(call.order), "\"inter_node_bytes\":0"));

    WithoutGpus grid;
    const std::array dims{2, 4};
    const int* const given = ranks.rank() == 5 ? nullptr : dims.data();
    BOOST_TEST(rankfit_order_create_cart(&job, 2, given, nullptr, nullptr, grid.options,
                                         &grid.order) == RANKFIT_ERROR_INPUT);
    BOOST_TEST(mentions(rankfit_order_error_message(grid.order), "rank 5: dims is null"));
  });
}

BOOST_AUTO_TEST_CASE(faults_of_the_struct_and_its_transport_are_named) {
  testing::Cluster(std::vector{1}).run([&](Communicator& ranks) {
    WithoutGpus call;
    const auto fails = [&](auto spoil, int status, std::string_view words) {
      rankfit_communicator job = callbacks_of(ranks);
      spoil(job);
      BOOST_TEST(call.place(job) == status);
      BOOST_TEST(mentions(rankfit_error_message(call.placement), words));
    };
    fails([](auto& job) { job.struct_size = 0; }, RANKFIT_ERROR_PREFLIGHT, "struct_size");
    fails([](auto& job) { job.rank = 1; }, RANKFIT_ERROR_PREFLIGHT, "rank 1 of 1");
    fails([](auto& job) { job.gather = nullptr; }, RANKFIT_ERROR_PREFLIGHT, "lacks");
    fails([](auto& job) { job.split_by_node = [](void*, rankfit_communicator*) { return 42; }; },
          RANKFIT_ERROR_TRANSPORT, "split_by_node failed with code 42");
    rankfit_options_set_interrupt(call.options, [](void*) { return 1; }, nullptr);
    fails([](auto&) {}, RANKFIT_ERROR_TRANSPORT, "interrupted");
  });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
