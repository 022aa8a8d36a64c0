#include "backends/recorder/mpi/world_ranks.hpp"

namespace rankfit::recorder {
namespace {

int group_of_peers(MPI_Comm comm, MPI_Group* group) {
  int is_inter = 0;
  PMPI_Comm_test_inter(comm, &is_inter);
  return is_inter != 0 ? PMPI_Comm_remote_group(comm, group) : PMPI_Comm_group(comm, group);
}

std::vector<int> cartesian_neighbours(MPI_Comm comm) {
  int dimensions = 0;
  PMPI_Cartdim_get(comm, &dimensions);
  std::vector<int> neighbours;
  for (int dimension = 0; dimension < dimensions; ++dimension) {
    int below = MPI_PROC_NULL;
    int above = MPI_PROC_NULL;
    PMPI_Cart_shift(comm, dimension, 1, &below, &above);
    neighbours.insert(neighbours.end(), {below, above});
  }
  return neighbours;
}

std::vector<int> graph_neighbours(MPI_Comm comm) {
  int rank = 0;
  int count = 0;
  PMPI_Comm_rank(comm, &rank);
  PMPI_Graph_neighbors_count(comm, rank, &count);
  std::vector<int> neighbours(count);
  if (count > 0) PMPI_Graph_neighbors(comm, rank, count, neighbours.data());
  return neighbours;
}

std::vector<int> distributed_graph_destinations(MPI_Comm comm) {
  int in = 0;
  int out = 0;
  int is_weighted = 0;
  PMPI_Dist_graph_neighbors_count(comm, &in, &out, &is_weighted);
  std::vector<int> destinations(out);
  if (out == 0) return destinations;
  // MPI refuses a null pointer even for no sources.
  std::vector<int> sources(in + 1);
  std::vector<int> source_weights(in + 1);
  std::vector<int> weights(out);
  PMPI_Dist_graph_neighbors(comm, in, sources.data(), source_weights.data(), out,
                            destinations.data(), weights.data());
  return destinations;
}

std::vector<int> destinations_in(MPI_Comm comm) {
  int topology = MPI_UNDEFINED;
  PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) return cartesian_neighbours(comm);
  if (topology == MPI_GRAPH) return graph_neighbours(comm);
  if (topology == MPI_DIST_GRAPH) return distributed_graph_destinations(comm);
  return {};
}

}  // namespace

static_assert(MPI_PROC_NULL < 0 && MPI_UNDEFINED < 0);

template <class Handle, class GetGroup>
int WorldRanks::translate(std::unordered_map<Handle, Known>& known, Handle handle, int rank,
                          GetGroup get) {
  if (rank < 0) return rank;
  {
    const std::lock_guard lock(mutex_);
    const Known& ranks = known[handle];
    if (const auto found = ranks.find(rank); found != ranks.end()) return found->second;
  }
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  int in_world = MPI_UNDEFINED;
  get(handle, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(group, 1, &rank, world, &in_world);
  PMPI_Group_free(&world);
  PMPI_Group_free(&group);
  const std::lock_guard lock(mutex_);
  return known[handle][rank] = in_world;
}

int WorldRanks::of(MPI_Comm comm, int rank) {
  return comm == MPI_COMM_WORLD ? rank : translate(communicators_, comm, rank, group_of_peers);
}

int WorldRanks::of_target(MPI_Win window, int rank) {
  return translate(windows_, window, rank, PMPI_Win_get_group);
}

std::shared_ptr<const std::vector<int>> WorldRanks::of_neighbours(MPI_Comm comm) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = neighbours_.find(comm); found != neighbours_.end()) return found->second;
  }
  const auto ranks = std::make_shared<std::vector<int>>(destinations_in(comm));
  for (int& rank : *ranks) rank = of(comm, rank);
  const std::lock_guard lock(mutex_);
  return neighbours_[comm] = ranks;
}

void WorldRanks::forget_communicator(MPI_Comm comm) {
  const std::lock_guard lock(mutex_);
  communicators_.erase(comm);
  neighbours_.erase(comm);
}

void WorldRanks::forget_window(MPI_Win window) {
  const std::lock_guard lock(mutex_);
  windows_.erase(window);
}

}  // namespace rankfit::recorder
