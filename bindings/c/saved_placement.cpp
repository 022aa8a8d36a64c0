#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <sstream>

#include "base/digest.hpp"
#include "base/fail.hpp"
#include "bindings/c/placement.hpp"
#include "core/serialization.hpp"

namespace rankfit {

template <class Archive>
void serialize(Archive& archive, PlacedCore& core) {
  archive(core.cpus, core.numa, core.memory_nodes, core.hbm_nodes);
}

template <class Archive>
void serialize(Archive& archive, PlacedRank& rank) {
  archive(rank.placement, rank.seen, rank.gpu_variables, rank.given, rank.cores, rank.rank_cpus,
          rank.node, rank.launcher);
}

}  // namespace rankfit

namespace rankfit::c {
namespace {

/// The line before the bytes. Its digest keeps damaged ones from the decoder.
std::string heading_of(std::string_view body) {
  return fmt::format("rankfit {} {}\n", RANKFIT_VERSION_STRING, hex_digest(body));
}

std::string saved_bytes(const RankfitPlacement& placement) {
  std::ostringstream body;
  cereal::BinaryOutputArchive{body}(placement.rank);
  return heading_of(body.view()).append(body.view());
}

PlacedRank restored_rank(std::string_view bytes) {
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(heading_of(body))) {
    refuse("the saved placement is damaged, or from another version than {}",
           RANKFIT_VERSION_STRING);
  }
  std::istringstream stream{std::string(body)};
  PlacedRank rank;
  cereal::BinaryInputArchive{stream}(rank);
  return rank;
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
    return RankfitPlacement(restored_rank({static_cast<const char*>(bytes), length}));
  });
}
