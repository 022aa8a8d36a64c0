#pragma once

#include "api/process.hpp"
#include "bindings/c/handle.hpp"

struct RankfitOptions : rankfit::c::Handle {
  rankfit::api::Call call{rankfit::Settings(rankfit::Use::library), rankfit::api::GpuQuery::helper};
};

namespace rankfit::c {

/// The settings that were accepted. Null gives the defaults.
inline const api::Call& accepted(const RankfitOptions* options) { return or_empty(options).call; }

/// The same, but throws the first failure of rankfit_options_set.
inline const api::Call& checked(const RankfitOptions* options) {
  if (options == nullptr || options->status == RANKFIT_SUCCESS) return accepted(options);
  throw Error(static_cast<ErrorKind>(options->status), options->error.data());
}

}  // namespace rankfit::c
