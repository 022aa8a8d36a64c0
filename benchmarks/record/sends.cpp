// Runs under `rankfit record`, and calls MPI_Send both through the recorder and past it.
// Without an argument it times a ping-pong. With a number of peers it prints a rank's memory.

#include <dlfcn.h>
#include <fmt/format.h>
#include <malloc.h>
#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace {

using Send = decltype(&MPI_Send);

/// The recorder leaves MPI_Recv alone, so that leads to the MPI library.
Send unrecorded_send() {
  Dl_info library{};
  ::dladdr(::dlsym(RTLD_NEXT, "MPI_Recv"), &library);
  return reinterpret_cast<Send>(::dlsym(::dlopen(library.dli_fname, RTLD_LAZY), "MPI_Send"));
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

double nanoseconds_one_way(Send send, MPI_Comm comm) {
  constexpr int round_trips = 2000;
  const int rank = rank_in(comm);
  double message = 0;
  const double start = MPI_Wtime();
  for (int turn = 0; turn < 2 * round_trips; ++turn) {
    if (turn % 2 == rank) {
      send(&message, 1, MPI_DOUBLE, 1 - rank, 0, comm);
    } else {
      MPI_Recv(&message, 1, MPI_DOUBLE, 1 - rank, 0, comm, MPI_STATUS_IGNORE);
    }
  }
  return (MPI_Wtime() - start) * 1e9 / (2 * round_trips);
}

/// The latency changes as a virtual machine's CPUs move, so neighbouring trials are compared.
void report_ping_pong(MPI_Comm comm, const char* name) {
  struct Trial {
    double with;
    double without;
  };
  const Send unrecorded = unrecorded_send();
  std::vector<Trial> trials(501);
  for (Trial& trial : trials)
    trial = {nanoseconds_one_way(MPI_Send, comm), nanoseconds_one_way(unrecorded, comm)};
  std::ranges::sort(trials, {}, [](const Trial& trial) { return trial.with / trial.without; });
  const auto [with, without] = trials[trials.size() / 2];
  if (rank_in(comm) > 0) return;
  fmt::print(
      "| a recorded ping-pong of 8 bytes {} | unrecorded | at most 15% more | {:+.1f}% ({:.0f} ns "
      "against {:.0f} ns) |\n",
      name, 100 * (with / without - 1), with, without);
}

void send_to_peers(Send send, MPI_Comm comm, int peers) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  const int rank = rank_in(comm);
  char message = 0;
  for (int step = 1; step <= peers; ++step) {
    send(&message, 1, MPI_CHAR, (rank + step) % size, 0, comm);
    MPI_Recv(&message, 1, MPI_CHAR, (rank + size - step) % size, 0, comm, MPI_STATUS_IGNORE);
  }
}

/// Unrecorded rounds come first, so that MPI has made its own connections.
void print_heap_growth(MPI_Comm comm, int peers) {
  for (int round = 0; round < 20; ++round) send_to_peers(unrecorded_send(), comm, peers);
  const auto heap = [] { return static_cast<std::int64_t>(::mallinfo2().uordblks); };
  const std::int64_t before = heap();
  send_to_peers(MPI_Send, comm, peers);
  fmt::print("{}\n", heap() - before);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank_in(MPI_COMM_WORLD), &reversed);
  if (argc > 1) {
    print_heap_growth(reversed, std::stoi(argv[1]));
  } else {
    report_ping_pong(MPI_COMM_WORLD, "on MPI_COMM_WORLD");
    report_ping_pong(reversed, "on another communicator");
  }
  return MPI_Finalize();
}
