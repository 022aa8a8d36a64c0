#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <sstream>

#include "bindings/c/placement.hpp"
#include "base/digest.hpp"
#include "base/fail.hpp"
#include "core/serialization.hpp"

namespace rankfit::c {

template <class Archive>
void serialize(Archive& archive, PlacedCore& core) {
  archive(core.cpus, core.numa, core.memory_nodes, core.hbm_nodes);
}

template <class Archive>
void serialize(Archive& archive, PlacementState& state) {
  archive(state.value, state.seen, state.gpu_variables, state.settings, state.cores,
          state.rank_cpus, state.node, state.launcher);
}

namespace {

/// The line before the bytes. Its digest keeps damaged ones from the decoder.
std::string heading_of(std::string_view body) {
  return fmt::format("rankfit {} {}\n", RANKFIT_VERSION_STRING, hex_digest(body));
}

std::string saved_bytes(const RankfitPlacement& placement) {
  std::ostringstream body;
  cereal::BinaryOutputArchive{body}(placement.state);
  return heading_of(body.view()).append(body.view());
}

PlacementState restored_state(std::string_view bytes) {
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(heading_of(body))) {
    refuse("the saved placement is damaged, or from another version than {}",
           RANKFIT_VERSION_STRING);
  }
  std::istringstream stream{std::string(body)};
  PlacementState state;
  cereal::BinaryInputArchive{stream}(state);
  return state;
}

}  // namespace
}  // namespace rankfit::c

using namespace rankfit::c;

const void* rankfit_save(rankfit_placement* placement, size_t* length) {
  const char* const bytes = cached_text(placement, &RankfitPlacement::saved, saved_bytes);
  if (length != nullptr) *length = or_empty(placement).saved.size();
  return bytes;
}

int rankfit_restore(const void* bytes, size_t length, rankfit_placement** placement) {
  return make_handle(placement, [&] {
    if (bytes == nullptr) rankfit::refuse("the saved placement is null");
    return RankfitPlacement(restored_state({static_cast<const char*>(bytes), length}));
  });
}
