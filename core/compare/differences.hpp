#pragma once

// How one trait of a node differs from the same trait of another, in words.

#include "base/enum_set.hpp"
#include "core/compare/traits.hpp"

namespace rankfit {

struct Difference {
  std::string words;
  bool falls_short = true;  ///< otherwise the node has more, or differs in a way that costs nothing
};

std::vector<Difference> differences(const TraitKey& key, const Trait& own, const Trait& reference);

/// The aspects whose difference explains one in this, which is then not worth a word.
EnumSet<Aspect> causes_of(Aspect aspect);

/// Equal for traits without a difference, and greater for the one that has more.
std::pair<std::vector<int>, std::string_view> order_of(Aspect aspect, const Trait& trait);

}  // namespace rankfit
