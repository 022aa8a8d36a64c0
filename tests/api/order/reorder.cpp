// The MPI and C entry points, on two nodes of four ranks. A failed check ends the job.

#include <rankfit/reorder.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <rankfit/reorder.hpp>
#include <source_location>
#include <string_view>

namespace {

void check(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::fprintf(stderr, "FAIL: line %u\n", where.line());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

/// Whether rank r and rank r + 4 of `comm` are on one node. Frees `comm`.
bool pairs_share_nodes(MPI_Comm comm) {
  const int node = rank_in(MPI_COMM_WORLD) / 4;
  std::array<int, 8> nodes{};
  MPI_Allgather(&node, 1, MPI_INT, nodes.data(), 1, MPI_INT, comm);
  const bool shared = nodes[rank_in(comm) ^ 4] == node;
  MPI_Comm_free(&comm);
  return shared;
}

void check_cpp(int rank) {
  rankfit::NewRank outcome;
  MPI_Comm comm =
      rankfit::reorder(MPI_COMM_WORLD, {{rank ^ 4, 10}, {MPI_PROC_NULL, 1}}, {}, &outcome);
  check(outcome.rank == rank_in(comm));
  check(outcome.before.inter_node_bytes == 80 && outcome.after.inter_node_bytes == 0);
  check(pairs_share_nodes(comm));

  comm = rankfit::cart_create(MPI_COMM_WORLD, {2, 3}, {false, true});
  check((comm == MPI_COMM_NULL) == (rank >= 6));
  if (comm != MPI_COMM_NULL) {
    std::array<int, 2> dims{};
    std::array<int, 2> periods{};
    std::array<int, 2> coordinates{};
    MPI_Cart_get(comm, 2, dims.data(), periods.data(), coordinates.data());
    check(dims == std::array{2, 3} && periods == std::array{0, 1});
    MPI_Comm_free(&comm);
  }

  try {
    rankfit::reorder(MPI_COMM_WORLD, {{rank == 5 ? 8 : 0, 1}});
    check(false);
  } catch (const rankfit::CollectiveError& error) {
    check(error.rank() == 5 && error.kind() == rankfit::ErrorKind::input);
  }
}

/// Nodes under two leaf switches are 300 apart, not 100.
void check_switches(int rank) {
  MPI_Comm firsts = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 4, rank, &firsts);
  ::setenv("SLURM_TOPOLOGY_ADDR", rank < 4 ? "root.left.node0" : "root.right.node1", 1);
  rankfit::NewRank outcome;
  MPI_Comm comm = rankfit::reorder(firsts, {{1 - rank_in(firsts), 1}}, {}, &outcome);
  check(outcome.before.cost == 2 * 300);
  ::unsetenv("SLURM_TOPOLOGY_ADDR");
  MPI_Comm_free(&comm);
  MPI_Comm_free(&firsts);
}

void check_c(int rank) {
  const int peer = rank ^ 4;
  const int64_t bytes = 10;
  MPI_Comm comm = MPI_COMM_NULL;
  std::array<char, RANKFIT_MESSAGE_SIZE> message{'x'};
  check(rankfit_reorder(MPI_COMM_WORLD, 1, &peer, &bytes, RANKFIT_ORDER_IGNORE_GPUS, &comm,
                        message.data()) == RANKFIT_SUCCESS);
  check(message[0] == '\0' && pairs_share_nodes(comm));

  const std::array dims{2, 4};
  const std::array periods{0, 0};
  const std::array<int64_t, 2> faces{1, 100};
  check(rankfit_cart_create(MPI_COMM_WORLD, 2, dims.data(), periods.data(), faces.data(), 0, &comm,
                            nullptr) == RANKFIT_SUCCESS);
  check(!pairs_share_nodes(comm));

  const auto fails = [&](int status, std::string_view words) {
    return status == RANKFIT_ERROR_INPUT && std::string_view(message.data()).starts_with(words);
  };
  check(fails(rankfit_reorder(MPI_COMM_WORLD, 1, rank == 6 ? nullptr : &peer, &bytes, 0, &comm,
                              message.data()),
              "rank 6: the list of peers is null"));
  check(comm == MPI_COMM_NULL);
  check(fails(rankfit_reorder(MPI_COMM_WORLD, 0, nullptr, nullptr, 0, rank == 2 ? nullptr : &comm,
                              message.data()),
              "rank 2: the argument for the new"));
  check(fails(rankfit_reorder(MPI_COMM_WORLD, 0, nullptr, nullptr, 64, &comm, message.data()),
              "rank 0: the flags 64"));
  check(rankfit_reorder(MPI_COMM_NULL, 0, nullptr, nullptr, 0, &comm, nullptr) ==
        RANKFIT_ERROR_PREFLIGHT);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = rank_in(MPI_COMM_WORLD);
  check_cpp(rank);
  check_switches(rank);
  check_c(rank);
  MPI_Finalize();
}
