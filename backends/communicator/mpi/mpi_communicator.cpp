#include "backends/communicator/mpi/mpi_communicator.hpp"

#include <algorithm>

#include "backends/communicator/mpi/check.hpp"
#include "backends/communicator/mpi/layout.hpp"

namespace rankfit {
namespace {

using mpi::check;
using mpi::Layout;

constexpr const char* not_running = "rankfit must be called between MPI_Init and MPI_Finalize";

class MpiCommunicator final : public Communicator {
 public:
  /// Takes ownership of `comm`.
  explicit MpiCommunicator(MPI_Comm comm) : comm_(comm) {
    MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
    MPI_Comm_rank(comm_, &rank_);
    MPI_Comm_size(comm_, &size_);
    // A session's thread level can be read only from the session, which a communicator does not
    // tell.
    if (!from_session_) MPI_Query_thread(&thread_level_);
  }

  ~MpiCommunicator() override {
    if (!is_finalized()) MPI_Comm_free(&comm_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  [[nodiscard]] bool may_call() const override {
    int allowed = 1;
    if (thread_level_ < MPI_THREAD_SERIALIZED && !is_finalized()) MPI_Is_thread_main(&allowed);
    return allowed != 0;
  }

  std::unique_ptr<Communicator> split_by_node() override {
    MPI_Comm node = MPI_COMM_NULL;
    check(MPI_Comm_split_type(usable_comm(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node),
          "MPI_Comm_split_type");
    return std::make_unique<MpiCommunicator>(node);
  }

  void all_reduce_min(std::span<std::uint64_t> words) override {
    if (words.empty()) return;
    // MPICH 4.0 compares unsigned types as signed. With the top bit flipped, the orders agree.
    const auto flip_top_bits = [&] {
      for (std::uint64_t& word : words) word ^= std::uint64_t{1} << 63;
    };
    flip_top_bits();
    check(MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()), MPI_INT64_T,
                        MPI_MIN, usable_comm()),
          "MPI_Allreduce");
    flip_top_bits();
  }

  void broadcast(Bytes bytes, int root) override {
    while (!bytes.empty()) {
      const auto length = static_cast<int>(std::min(bytes.size(), mpi::block_bytes));
      check(MPI_Bcast(bytes.data(), length, MPI_BYTE, root, usable_comm()), "MPI_Bcast");
      bytes = bytes.subspan(length);
    }
  }

  void scatter(std::span<const ConstBytes> parts, Bytes own, int root) override {
    Layout sent(size_);
    Layout received(size_);
    for (int peer = 0; const ConstBytes part : parts) sent.set(peer++, part);
    received.set(root, own);
    exchange(usable_comm(), sent, received);
  }

  void gather(ConstBytes own, std::span<const Bytes> parts, int root) override {
    Layout sent(size_);
    Layout received(size_);
    sent.set(root, own);
    for (int peer = 0; const Bytes part : parts) received.set(peer++, part);
    exchange(usable_comm(), sent, received);
  }

  void all_gather(std::span<const Bytes> parts) override {
    Layout sent(size_);
    Layout received(size_);
    for (int peer = 0; peer < size_; ++peer) {
      if (peer == rank_) continue;
      sent.set(peer, parts[rank_]);
      received.set(peer, parts[peer]);
    }
    exchange(usable_comm(), sent, received);
  }

  void scatter_even(ConstBytes all, Bytes own, int root) override {
    if (!fits_one_block(own)) return Communicator::scatter_even(all, own, root);
    const auto length = static_cast<int>(own.size());
    check(MPI_Scatter(all.data(), length, MPI_BYTE, own.data(), length, MPI_BYTE, root,
                      usable_comm()),
          "MPI_Scatter");
  }

  void gather_even(ConstBytes own, Bytes all, int root) override {
    if (!fits_one_block(own)) return Communicator::gather_even(own, all, root);
    const auto length = static_cast<int>(own.size());
    check(
        MPI_Gather(own.data(), length, MPI_BYTE, all.data(), length, MPI_BYTE, root, usable_comm()),
        "MPI_Gather");
  }

 private:
  [[nodiscard]] bool is_finalized() const {
    int finalized = 0;
    if (!from_session_) MPI_Finalized(&finalized);
    return finalized != 0;
  }

  /// After MPI_Finalize, MPI aborts on any call with a communicator, whatever its error handler.
  [[nodiscard]] MPI_Comm usable_comm() const {
    if (is_finalized()) throw Error(ErrorKind::preflight, not_running);
    return comm_;
  }

  /// Whether one such part from each rank does.
  [[nodiscard]] bool fits_one_block(ConstBytes part) const {
    return part.size() <= mpi::block_bytes / size_;
  }

  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 0;
  bool from_session_ = !mpi::is_running();
  int thread_level_ = MPI_THREAD_MULTIPLE;
};

}  // namespace

std::unique_ptr<Communicator> mpi::duplicate(MPI_Comm comm) {
  if (mpi::is_foreign()) {
    throw Error(ErrorKind::preflight,
                "the program uses " + mpi::loaded_release() +
                    ", but librankfit_mpi was built for " +
                    (mpi::built_for == mpi::Family::open_mpi ? "Open MPI" : "MPICH") +
                    "; link a rankfit that was built with the program's MPI");
  }
  // Before MPI_Init, a communicator that is not predefined can only have come from a session.
  const bool from_session = mpi::may_use_sessions() && comm != MPI_Comm{} &&
                            comm != MPI_COMM_WORLD && comm != MPI_COMM_SELF &&
                            comm != MPI_COMM_NULL;
  if (!from_session && !mpi::is_running()) throw Error(ErrorKind::preflight, not_running);
  if (comm == MPI_COMM_NULL || comm == MPI_Comm{}) {
    throw Error(ErrorKind::preflight, "the communicator is MPI_COMM_NULL, or not a valid handle");
  }
  int joins_two_groups = 0;
  check(MPI_Comm_test_inter(comm, &joins_two_groups), "MPI_Comm_test_inter");
  if (joins_two_groups != 0) {
    throw Error(ErrorKind::preflight, "the communicator is an intercommunicator; merge it first");
  }
  MPI_Comm copy = MPI_COMM_NULL;
  check(MPI_Comm_dup(comm, &copy), "MPI_Comm_dup");
  return std::make_unique<MpiCommunicator>(copy);
}

}  // namespace rankfit
