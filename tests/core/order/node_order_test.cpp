#include "core/order/nodes/node_order.hpp"

#include <set>

#include "base/posix/thread_pool.hpp"
#include "core/order/random.hpp"
#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// A job of one rank a node, where `leaf_of` has each host's leaf.
order::NodeJob training_job(std::string meshes, const std::vector<int>& leaf_of) {
  order::Slots slots;
  for (const int leaf : leaf_of)
    slots.list.push_back({std::to_string(leaf), fmt::format("n{}", slots.list.size())});
  Options request;
  request.meshes = std::move(meshes);
  std::vector<std::string> notes;
  return order::node_job_of(request, {hosts_of(slots), network_of(slots)}, std::nullopt, notes);
}

/// By the definition: the kept groups under several leaves, then the bytes between leaves.
std::pair<int, std::int64_t> rating_of(const order::NodeJob& job, const std::vector<int>& leaf_at) {
  std::pair<int, std::int64_t> rating;
  for (const order::MeshAxis& axis : job.mesh.axes) {
    for (int first = 0; axis.is_kept && first < job.nodes(); ++first) {
      std::set<int> leaves;
      for (int member = 0; first / axis.stride % axis.size == 0 && member < axis.size; ++member)
        leaves.insert(leaf_at[first + member * axis.stride]);
      rating.first += leaves.size() > 1 ? 1 : 0;
    }
  }
  job.traffic.between.for_each_pair([&](int node, int peer, std::int64_t bytes) {
    rating.second += leaf_at[node] != leaf_at[peer] ? bytes : 0;
  });
  return rating;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(node_orders)

BOOST_AUTO_TEST_CASE(small_jobs_get_the_best_of_all_orders_and_choices_of_hosts) {
  order::Random random;
  for (const char* meshes : {"pp=2,dp=3", "pp=3,cp=2", "cp=2,dp=3", "dp=2,cp=2,tp=2",
                             "pp=2,dp=4;edp=2,ep=4", "dp=2,tp=3;edp=3,ep=2"}) {
    for (int trial = 0; trial < 4; ++trial) {
      std::vector<int> leaf_of(8 + random.below(2));
      for (int& leaf : leaf_of) leaf = random.below(3);
      const order::NodeJob job = training_job(meshes, leaf_of);
      const order::NodeOrder found = order_nodes(job);
      BOOST_TEST(std::set(found.host_of.begin(), found.host_of.end()).size() == job.nodes());
      const auto rating = rating_of(job, order::translated(found.host_of, leaf_of));
      BOOST_TEST(found.after.split == rating.first);

      std::ranges::sort(leaf_of);
      auto best = rating_of(job, leaf_of);
      while (std::ranges::next_permutation(leaf_of).found)
        best = std::min(best, rating_of(job, leaf_of));
      BOOST_TEST_CONTEXT(meshes << ", trial " << trial) {
        BOOST_TEST(rating.first == best.first);
        BOOST_TEST(rating.second == best.second);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_job_that_fits_under_one_of_many_leaves_gets_that_one) {
  std::vector<int> leaf_of(300);
  for (int host = 0; host < 300; ++host) leaf_of[host] = host % 25 == 7 ? 1000 : host / 3;
  const order::NodeJob job = training_job("pp=3,dp=4", leaf_of);
  const order::NodeOrder found = order_nodes(job);
  BOOST_TEST(order::translated(found.host_of, leaf_of) == std::vector(12, 1000));
  BOOST_TEST(hosts_left_out(job, found).size() == 288U);
}

BOOST_AUTO_TEST_CASE(an_order_that_is_already_best_is_kept) {
  const order::NodeOrder found = order_nodes(training_job("dp=2,tp=2", {1, 1, 0, 0}));
  BOOST_TEST(found.host_of == order::identity(4));
}

BOOST_AUTO_TEST_CASE(the_number_of_threads_changes_no_order) {
  order::Random random;
  std::vector<int> leaf_of(40);
  for (int& leaf : leaf_of) leaf = random.below(6);
  const order::NodeJob job = training_job("pp=3,dp=3,cp=4", leaf_of);
  ThreadPool pool(3);
  BOOST_TEST(order_nodes(job, {}, {.parallel_for = pool.parallel_for()}).host_of ==
             order_nodes(job).host_of);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
