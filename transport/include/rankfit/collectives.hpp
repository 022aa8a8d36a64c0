#pragma once

// Collectives that fail together: every rank returns, or every rank throws the same
// CollectiveError and the Communicator still works.
//
// T is default-constructible and movable, and either cereal serialises it or it is plain data: a
// trivially copyable aggregate without pointers, or a vector of those. cereal's support for
// strings, vectors, arrays and optionals is included here; include <cereal/types/...> for more.

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <exception>
#include <optional>
#include <rankfit/communicator.hpp>
#include <rankfit/detail/cargo.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace rankfit {

/// The root's value, on every rank. Only the root gives one.
template <class T>
T broadcast(Communicator& ranks, std::optional<T> value, int root = 0) {
  detail::CargoOf<T> cargo;
  const bool given = value.has_value();
  cargo.value = std::move(value);
  detail::broadcast(ranks, cargo, given, root);
  return std::move(*cargo.value);
}

/// broadcast() that reuses the memory of the receivers' `value`. After a failure the root's is
/// unchanged and the others' are unspecified.
template <class T>
void broadcast_into(Communicator& ranks, T& value, int root = 0) {
  detail::CargoOf<T> cargo;
  cargo.value = std::move(value);
  try {
    detail::broadcast(ranks, cargo, ranks.rank() == root, root);
  } catch (...) {
    value = std::move(*cargo.value);
    throw;
  }
  value = std::move(*cargo.value);
}

/// This rank's shard. Only the root gives shards, exactly one for each rank.
template <class T>
T scatter(Communicator& ranks, std::optional<std::vector<T>> shards, int root = 0) {
  detail::CargoOf<T> cargo;
  std::optional<std::size_t> count;
  if (shards) {
    count = shards->size();
    cargo.list = std::move(*shards);
  }
  detail::scatter(ranks, cargo, count, root);
  return std::move(*cargo.value);
}

/// On the root, the values in rank order; on the other ranks, nothing.
template <class T>
std::optional<std::vector<T>> gather(Communicator& ranks, T value, int root = 0) {
  detail::CargoOf<T> cargo;
  cargo.value = std::move(value);
  detail::gather(ranks, cargo, root);
  if (ranks.rank() != root) return std::nullopt;
  return std::move(cargo.list);
}

/// The values in rank order, on every rank.
template <class T>
std::vector<T> all_gather(Communicator& ranks, T value) {
  detail::CargoOf<T> cargo;
  cargo.value = std::move(value);
  detail::all_gather(ranks, cargo);
  return std::move(cargo.list);
}

/// Runs `work` on each rank and returns its result. If it throws on any rank, every rank throws
/// that failure, with an Error's kind and native code. `work` may itself call these collectives,
/// on `ranks`, or on a part of them as long as no rank of that part throws in between.
template <class Work>
auto agree(Communicator& ranks, Work&& work) {
  using Result = std::decay_t<std::invoke_result_t<Work>>;
  std::optional<std::conditional_t<std::is_void_v<Result>, bool, Result>> result;
  std::exception_ptr failure;
  detail::begin_agree(ranks);
  try {
    if constexpr (std::is_void_v<Result>) {
      std::forward<Work>(work)();
    } else {
      result.emplace(std::forward<Work>(work)());
    }
  } catch (...) {
    failure = std::current_exception();
  }
  detail::end_agree(ranks, failure);
  if constexpr (!std::is_void_v<Result>) return std::move(*result);
}

}  // namespace rankfit

#endif
