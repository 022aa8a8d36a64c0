#include "backends/topology_source/hwloc/child.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <csignal>
#include <cstring>
#include <sstream>

#include "base/fail.hpp"
#include "base/posix/descriptor.hpp"
#include "base/posix/files.hpp"
#include "base/posix/system_failure.hpp"

namespace rankfit::hwloc {
namespace {

/// Moves facts into or out of an archive, field by field.
template <class Archive>
class Fields {
 public:
  explicit Fields(Archive& archive) : archive_(archive) {}

  template <class... Values>
  void operator()(Values&... values) {
    (move(values), ...);
  }

 private:
  void move(MachineFacts& m) {
    (*this)(m.name, m.cpus, m.allowed, m.cores, m.packages, m.l1_caches, m.l2_caches, m.l3_caches,
            m.efficiency_cpus, m.numa_nodes, m.gpus, m.nics, m.notes, m.gpu_links, m.switch_links,
            m.other_accelerators);
  }
  void move(Gpu& g) {
    (*this)(g.id, g.vendor, g.name, g.uuid, g.location, g.pci_class, g.pci_device, g.compute_units);
  }
  void move(Accelerator& a) { (*this)(a.address, a.description); }
  void move(Nic& n) { (*this)(n.name, n.fabric, n.ports, n.location, n.aliases, n.pci_device); }
  void move(NumaNode& n) { (*this)(n.id, n.cpus, n.has_memory, n.nearest, n.memory); }
  void move(PciLocation& p) { (*this)(p.chain, p.host_bridge, p.numa, p.near_cpus); }
  void move(std::string& text) { archive_(text); }
  void move(std::optional<CpuSet>& cpus) { move(cpus ? *cpus : cpus.emplace()); }
  void move(CpuSet& cpus) {
    std::vector ranges(cpus.ranges().begin(), cpus.ranges().end());
    move(ranges);
    cpus = CpuSet::from_ranges(std::move(ranges));
  }
  template <class Value>
  void move(std::vector<Value>& values) {
    std::size_t size = values.size();
    move(size);
    values.resize(size);
    for (Value& value : values) move(value);
  }
  template <class Value>
  void move(Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    archive_(cereal::binary_data(&value, sizeof value));
  }

  Archive& archive_;
};

struct Answer {
  std::string failure;
  MachineFacts facts;
};

constexpr unsigned patience_seconds = 60;

/// Keeps the parent's crash handlers, core limit and HWLOC_* variables from acting in the child.
void detach_from_parent() {
  sigset_t fatal;
  ::sigemptyset(&fatal);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGALRM, SIGPIPE}) {
    std::signal(signal, SIG_DFL);
    ::sigaddset(&fatal, signal);
  }
  ::sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  ::alarm(patience_seconds);
  const rlimit no_core{};
  ::setrlimit(RLIMIT_CORE, &no_core);
  // Not setenv, whose lock another of the parent's threads may have held at the fork. No plugin is
  // needed, and they would load OpenCL and X11.
  static constexpr std::array<const char*, 2> variables{"HWLOC_PLUGINS_PATH=", nullptr};
  ::environ = const_cast<char**>(variables.data());
}

void send_answer(const std::function<MachineFacts()>& read, int pipe) {
  detach_from_parent();
  pipe = ::fcntl(pipe, F_DUPFD, STDERR_FILENO + 1);
  ::close(STDERR_FILENO);
  Answer answer;
  try {
    answer.facts = read();
  } catch (const std::exception& error) {
    answer.failure = error.what();
  }
  std::ostringstream bytes;
  cereal::BinaryOutputArchive archive(bytes);
  Fields{archive}(answer.failure, answer.facts);
  write_all(pipe, bytes.view(), "the pipe");
}

/// The signal that ended the child; 0 if none did, or if the program reaps children itself.
int fatal_signal(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

Answer decode(std::string bytes, int signal) {
  std::istringstream stream(std::move(bytes));
  cereal::BinaryInputArchive archive(stream);
  Answer answer;
  try {
    Fields{archive}(answer.failure, answer.facts);
  } catch (const cereal::Exception&) {
    if (signal == SIGALRM) refuse("libhwloc did not finish reading it in {} s", patience_seconds);
    refuse("libhwloc crashed reading it ({}): it is inconsistent, or too large for the memory",
           signal != 0 ? ::strsignal(signal) : "no answer");
  }
  return answer;
}

}  // namespace

MachineFacts read_in_child(const std::function<MachineFacts()>& read) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("start a process for libhwloc");
  Descriptor from_child(ends[0]);
  Descriptor to_parent(ends[1]);
  const pid_t child = ::fork();
  if (child < 0) fail_to("start a process for libhwloc");
  if (child == 0) {
    from_child = Descriptor();
    try {
      send_answer(read, to_parent.get());
    } catch (...) {  // the child must never return into the caller's code
      ::_exit(1);
    }
    ::_exit(0);
  }
  to_parent = Descriptor();
  std::string bytes = read_to_end(from_child.get()).value_or("");
  from_child = Descriptor();
  Answer answer = decode(std::move(bytes), fatal_signal(child));
  if (!answer.failure.empty()) throw Error(ErrorKind::input, answer.failure);
  return std::move(answer.facts);
}

}  // namespace rankfit::hwloc
