#pragma once

// What the templates of <rankfit/collectives.hpp> call, with their types erased.

#include <exception>
#include <optional>
#include <rankfit/communicator.hpp>
#include <typeinfo>

namespace rankfit::detail {

/// The values of one collective on one rank: its own, and a list with one for each rank.
class RANKFIT_API Cargo {
 public:
  /// The place of the rank's own value. Other places are indexes into the list.
  static constexpr int own = -1;

  virtual ~Cargo() = default;

  [[nodiscard]] virtual const std::type_info& type() const = 0;
  virtual void make_list(int ranks) = 0;
  virtual void move(int from, int to) = 0;
  /// The bytes to send for a value. They stay valid until the value is moved.
  virtual Bytes encode(int place) = 0;
  /// Where to receive a value. decode() follows once it is there.
  virtual Bytes make_room(int place, std::size_t length) = 0;
  virtual void decode(int place) = 0;
};

RANKFIT_API void broadcast(Communicator& ranks, Cargo& cargo, bool given, int root);
RANKFIT_API void scatter(Communicator& ranks, Cargo& cargo, std::optional<std::size_t> shards,
                         int root);
RANKFIT_API void gather(Communicator& ranks, Cargo& cargo, int root);
RANKFIT_API void all_gather(Communicator& ranks, Cargo& cargo);
RANKFIT_API void begin_agree(Communicator& ranks);
/// `failure` is null on a rank that succeeded.
RANKFIT_API void end_agree(Communicator& ranks, const std::exception_ptr& failure);

}  // namespace rankfit::detail
