#include "benchmarks/collectives/bare_mpi.hpp"

#include <stdexcept>

namespace rankfit::benchmarks {
namespace {

constexpr int small_count = std::tuple_size_v<Small>;
constexpr std::size_t replay_buffer_bytes = 1 << 20;

class PlainProtocol {
 public:
  PlainProtocol() {
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int check = 0; check < 6; ++check) reduce();
  }
  PlainProtocol(const PlainProtocol&) = delete;
  PlainProtocol& operator=(const PlainProtocol&) = delete;
  ~PlainProtocol() {
    reduce();
    MPI_Comm_free(&comm);
  }

  MPI_Comm comm = MPI_COMM_NULL;
  int rank = 0;
  int size = 0;

 private:
  void reduce() const {
    int verdict = rank;
    MPI_Allreduce(MPI_IN_PLACE, &verdict, 1, MPI_INT, MPI_MIN, comm);
  }
};

}  // namespace

Small plain_broadcast(Small value) {
  const PlainProtocol job;
  if (job.rank != 0) {
    MPI_Recv(value.data(), small_count, MPI_DOUBLE, 0, 0, job.comm, MPI_STATUS_IGNORE);
    return value;
  }
  for (int peer = 1; peer < job.size; ++peer) {
    MPI_Send(value.data(), small_count, MPI_DOUBLE, peer, 0, job.comm);
  }
  return value;
}

std::vector<Small> plain_gather(const Small& value) {
  const PlainProtocol job;
  if (job.rank != 0) {
    MPI_Send(value.data(), small_count, MPI_DOUBLE, 0, 0, job.comm);
    return {};
  }
  std::vector<Small> values(job.size, value);
  for (int peer = 1; peer < job.size; ++peer) {
    MPI_Recv(values[peer].data(), small_count, MPI_DOUBLE, peer, 0, job.comm, MPI_STATUS_IGNORE);
  }
  return values;
}

class Replay::Recorder final : public Communicator {
 public:
  Recorder(std::unique_ptr<Communicator> inner, std::vector<Call>& calls, bool on_node)
      : inner_(std::move(inner)), calls_(calls), on_node_(on_node) {}

  [[nodiscard]] int rank() const override { return inner_->rank(); }
  [[nodiscard]] int size() const override { return inner_->size(); }

  std::unique_ptr<Communicator> split_by_node() override {
    calls_.push_back({on_node_, [key = rank()](MPI_Comm comm, MPI_Comm& node, auto*, auto*) {
                        MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, key, MPI_INFO_NULL, &node);
                      }});
    return std::make_unique<Recorder>(inner_->split_by_node(), calls_, true);
  }
  void all_reduce_min(std::span<std::uint64_t> words) override {
    note(words.size(), [](MPI_Comm comm, int count, void*, void* received) {
      MPI_Allreduce(MPI_IN_PLACE, received, count, MPI_INT64_T, MPI_MIN, comm);
    });
    inner_->all_reduce_min(words);
  }
  void broadcast(Bytes bytes, int root) override {
    note(bytes.size(), [root](MPI_Comm comm, int count, void*, void* received) {
      MPI_Bcast(received, count, MPI_BYTE, root, comm);
    });
    inner_->broadcast(bytes, root);
  }
  void scatter_even(ConstBytes all, Bytes own, int root) override {
    note(own.size(), [root](MPI_Comm comm, int count, void* sent, void* received) {
      MPI_Scatter(sent, count, MPI_BYTE, received, count, MPI_BYTE, root, comm);
    });
    inner_->scatter_even(all, own, root);
  }
  void gather_even(ConstBytes own, Bytes all, int root) override {
    note(own.size(), [root](MPI_Comm comm, int count, void* sent, void* received) {
      MPI_Gather(sent, count, MPI_BYTE, received, count, MPI_BYTE, root, comm);
    });
    inner_->gather_even(own, all, root);
  }
  void scatter(std::span<const ConstBytes>, Bytes, int) override { refuse_long_payloads(); }
  void gather(ConstBytes, std::span<const Bytes>, int) override { refuse_long_payloads(); }

 private:
  static void refuse_long_payloads() { throw std::logic_error("only short payloads are replayed"); }

  template <class Make>
  void note(std::size_t count, Make make) {
    calls_.push_back({on_node_, [=](MPI_Comm comm, MPI_Comm&, void* sent, void* received) {
                        make(comm, static_cast<int>(count), sent, received);
                      }});
  }

  std::unique_ptr<Communicator> inner_;
  std::vector<Call>& calls_;
  bool on_node_;
};

Replay::Replay(const std::function<void(Communicator&)>& work)
    : sent_(replay_buffer_bytes), received_(replay_buffer_bytes) {
  Recorder job(mpi_communicator(MPI_COMM_WORLD), calls_, false);
  work(job);
}

void Replay::operator()() {
  MPI_Comm job = MPI_COMM_NULL;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &job);
  for (const Call& call : calls_) {
    call.make(call.on_node ? node : job, node, sent_.data(), received_.data());
  }
  if (node != MPI_COMM_NULL) MPI_Comm_free(&node);
  MPI_Comm_free(&job);
}

}  // namespace rankfit::benchmarks
