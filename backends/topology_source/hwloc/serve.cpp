#include "backends/topology_source/hwloc/serve.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "backends/topology_source/hwloc/library.hpp"
#include "backends/topology_source/hwloc/objects.hpp"
#include "backends/topology_source/hwloc/serialization.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"

namespace rankfit::hwloc {
namespace {

/// Keeps the parent's ignored and blocked signals, and its core limit, from acting in the child.
void detach_from_parent() {
  sigset_t fatal;
  ::sigemptyset(&fatal);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGALRM, SIGPIPE}) {
    std::signal(signal, SIG_DFL);
    ::sigaddset(&fatal, signal);
  }
  ::sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  ::alarm(time_limit_seconds);
  const rlimit no_core{};
  ::setrlimit(RLIMIT_CORE, &no_core);
}

hwloc_topology_t new_topology(const Library& library) {
  hwloc_topology_t topology = nullptr;
  if (library.init(&topology) != 0) refuse("libhwloc is out of memory");
  library.set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  library.set_io_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL);
  return topology;
}

[[noreturn]] void refuse_xml(std::string_view version) {
  if (parse_integer(trim(version.substr(0, version.find('.')))) >= 3) {
    refuse(
        "it is hwloc XML version {}, which the installed libhwloc cannot read; export it with "
        "lstopo --export-xml-flags v2",
        printable(version));
  }
  refuse("libhwloc rejects it; HWLOC_XML_VERBOSE=1 lstopo -i FILE says why");
}

MachineFacts load_xml(const PlainXml& xml, const Library& library) {
  const Loaded machine{library, new_topology(library), xml.domains};
  const int size = static_cast<int>(xml.text.size()) + 1;
  if (library.set_xml(machine.topology, xml.text.c_str(), size) != 0 ||
      library.load(machine.topology) != 0) {
    refuse_xml(xml.version);
  }
  MachineFacts facts = read_objects(machine);
  if (const int seen = read_devices(machine, facts); seen != xml.pci_devices) {
    refuse("libhwloc finds {} of its {} PCI devices", seen, xml.pci_devices);
  }
  read_links(machine, facts);
  if (const auto lost = xml.numa_nodes - std::ssize(facts.numa_nodes); lost > 0) {
    facts.notes.push_back(
        fmt::format("hwloc leaves out {} without memory.", counted(lost, "NUMA node")));
  }
  return facts;
}

MachineFacts load_synthetic(const std::string& description, const Library& library) {
  const Loaded machine{library, new_topology(library), {}};
  if (library.set_synthetic(machine.topology, description.c_str()) != 0 ||
      library.load(machine.topology) != 0) {
    refuse("not an hwloc description such as 'package:2 numa:2 core:8 pu:2'");
  }
  return read_objects(machine);
}

}  // namespace

void serve(std::string request_bytes, int pipe) {
  const auto request = from_bytes<Request>(std::move(request_bytes));
  const Library library(request.library);
  detach_from_parent();
  pipe = ::fcntl(pipe, F_DUPFD, STDERR_FILENO + 1);
  ::close(STDOUT_FILENO);
  ::close(STDERR_FILENO);
  Answer answer;
  try {
    answer.facts = request.xml.text.empty() ? load_synthetic(request.synthetic, library)
                                            : load_xml(request.xml, library);
  } catch (const std::exception& error) {
    answer.failure = error.what();
  }
  write_all(pipe, to_bytes(answer), "the pipe");
}

}  // namespace rankfit::hwloc
