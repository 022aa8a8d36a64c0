// ranks CHECK: runs one check on each rank of an MPI job. A rank that finds a fault ends the job.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <rankfit/collectives.hpp>
#include <rankfit/mpi.hpp>
#include <thread>
#include <tuple>

#include "tests/api/mpi/c_interface.hpp"
#include "tests/transport/contract.hpp"

namespace rankfit::tests {
namespace {

/// The rig names its nodes node0, node1 and so on.
std::vector<int> nodes_by_host_name(const Communicator& job) {
  std::array<char, 64> name{};
  gethostname(name.data(), name.size() - 1);
  const int node = std::stoi(name.data() + 4);
  std::vector<int> nodes(job.size());
  MPI_Allgather(&node, 1, MPI_INT, nodes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  return nodes;
}

void expect_refusal(const std::function<void()>& call, const std::string& words) {
  std::string said;
  try {
    call();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::preflight) said = error.what();
  }
  expect(said.find(words) != std::string::npos, "the refusal names " + words);
}

void expect_refusal(MPI_Comm comm, const std::string& words) {
  expect_refusal([&] { mpi_communicator(comm); }, words);
}

void check_unfit_communicators(const Communicator& job) {
  expect_refusal(MPI_COMM_NULL, "MPI_COMM_NULL");
  if (job.size() == 1) return;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm between = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, job.rank() % 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - job.rank() % 2, 0, &between);
  expect_refusal(between, "intercommunicator");
  MPI_Comm_free(&between);
  MPI_Comm_free(&half);
}

void check_wrong_thread(Communicator& job) {
  const int last = job.size() - 1;
  std::optional<CollectiveError> error;
  const auto call = [&] { error = shared_error(job, [&] { all_gather(job, 1); }); };
  job.rank() == last ? std::thread(call).join() : call();
  expect(error->kind() == ErrorKind::preflight && error->rank() == last,
         "a call from a second thread is refused under MPI_THREAD_FUNNELED");
}

/// The ranks start the caller's broadcast on different sides of rankfit's, which would be an error
/// on one communicator.
void check_traffic_is_apart(Communicator& job) {
  int number = job.rank() == 0 ? 7 : 0;
  MPI_Request request = MPI_REQUEST_NULL;
  if (job.rank() == 0) MPI_Ibcast(&number, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  const int last = all_gather(job, job.rank()).back();
  if (job.rank() != 0) MPI_Ibcast(&number, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  expect(number == 7 && last == job.size() - 1, "the caller's traffic stays apart");
}

void check_mpi_failure_is_an_error(Communicator& job) {
  std::array<std::byte, 1> byte{};
  bool reported = false;
  try {
    job.broadcast(byte, job.size());
  } catch (const Error& error) {
    reported = error.kind() == ErrorKind::transport && error.native_code() != 0;
  }
  expect(reported, "MPI's own failure is an Error with its code");
}

void check_everything(Communicator& job) {
  check_communicator_contract(job, nodes_by_host_name(job));
  check_collectives_deliver(job);
  check_collectives_fail_together(job);
  check_unfit_communicators(job);
  check_wrong_thread(job);
  check_traffic_is_apart(job);
  check_mpi_failure_is_an_error(job);
}

/// For two ranks.
void check_over_two_gibibytes(Communicator& job) {
  constexpr std::size_t length = (std::size_t{2} << 30) + 5;
  constexpr std::size_t stride = 1'000'003;
  const auto intact = [&](const std::string& text, const std::string& operation) {
    bool same = text.size() == length && text.back() == '!';
    for (std::size_t at = 0; same && at < length; at += stride) same = text[at] == char(at % 127);
    expect(same, operation + " carries over 2 GiB");
  };
  std::string text;
  if (job.rank() == 1) {
    text.assign(length, '!');
    for (std::size_t at = 0; at < length; at += stride) text[at] = char(at % 127);
  }
  auto shards = gather(job, std::move(text));
  if (shards) intact(shards->back(), "gather");
  text = scatter(job, std::move(shards));
  if (job.rank() == 1) intact(text, "scatter");
  text = std::move(all_gather(job, std::move(text)).back());
  intact(text, "all_gather");
  if (job.rank() == 1) text.assign(length, '?');
  broadcast_into(job, text);
  intact(text, "broadcast");
}

}  // namespace
}  // namespace rankfit::tests

int main(int argc, char** argv) {
  using namespace rankfit::tests;
  try {
    const std::map<std::string, void (*)(rankfit::Communicator&)> checks{
        {"contract", check_everything},
        {"c", check_c_interface},
        {"huge", check_over_two_gibibytes}};
    expect_refusal(MPI_COMM_WORLD, "MPI_Init");
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    // Destroyed after MPI_Finalize, as it is in most programs.
    const auto job = rankfit::mpi_communicator(MPI_COMM_WORLD);
    checks.at(argv[1])(*job);
    MPI_Finalize();
    expect_refusal(MPI_COMM_WORLD, "MPI_Finalize");
    expect_refusal([&] { rankfit::all_gather(*job, 1); }, "MPI_Finalize");
    expect_refusal([&] { std::ignore = job->split_by_node(); }, "MPI_Finalize");
  } catch (const std::exception& failure) {
    std::cerr << "FAIL: " << failure.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}
