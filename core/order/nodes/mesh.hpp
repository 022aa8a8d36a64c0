#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/options/options.hpp"

namespace rankfit::order {

/// Who sends to whom in each group of an axis.
enum class Exchange {
  ring,        ///< all of the bytes to the next rank
  chain,       ///< all of them to the next rank and to the one before, with no wrap
  all_to_all,  ///< an equal part to each other rank
};

/// One way in which a training job's ranks form groups.
struct MeshAxis {
  std::string name;
  int size = 1;            ///< of a group
  int stride = 1;          ///< between its ranks
  std::int64_t bytes = 0;  ///< what a rank sends in a step
  bool has_default_bytes = true;
  bool is_kept = false;  ///< its groups are to stay inside a domain

  [[nodiscard]] Exchange exchange() const {
    if (name == "pp") return Exchange::chain;
    return name == "ep" ? Exchange::all_to_all : Exchange::ring;
  }
};

/// The axes of all of a job's meshes, each once.
struct Mesh {
  int ranks = 0;
  std::vector<MeshAxis> axes;
  /// The first mesh as a framework is told it, slowest axis first.
  std::vector<std::pair<std::string, int>> shape;
};

inline bool has_mesh(const Options& request) {
  return !request.meshes.empty() || !request.megatron.empty();
}

/// The job's size, where -n or a mesh that leaves no size open gives it.
std::optional<int> stated_ranks(const Options& request);

/// The meshes that the options lay over this many ranks.
Mesh mesh_of(const Options& request, int ranks);

}  // namespace rankfit::order
