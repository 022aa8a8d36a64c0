#include <fmt/format.h>

#include <rankfit/communicator.hpp>
#include <vector>

namespace rankfit {
namespace {

template <class Span>
std::vector<Span> even_parts(Span all, std::size_t length, int count) {
  std::vector<Span> parts(count);
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = all.subspan(i * length, length);
  return parts;
}

}  // namespace

void Communicator::scatter_even(ConstBytes all, Bytes own, int root) {
  scatter(even_parts(all, own.size(), rank() == root ? size() : 0), own, root);
}

void Communicator::gather_even(ConstBytes own, Bytes all, int root) {
  gather(own, even_parts(all, own.size(), rank() == root ? size() : 0), root);
}

void Communicator::all_gather(std::span<const Bytes> parts) {
  for (int owner = 0; owner < size(); ++owner) broadcast(parts[owner], owner);
}

CollectiveError::CollectiveError(ErrorKind kind, int rank, const std::string& message,
                                 int native_code)
    : Error(kind, fmt::format("rank {}: {}", rank, message), native_code), rank_(rank) {}

std::string CollectiveError::message() const {
  return what() + fmt::formatted_size("rank {}: ", rank_);
}

}  // namespace rankfit
