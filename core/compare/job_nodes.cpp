#include "core/compare/job_nodes.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <rankfit/collectives.hpp>
#include <set>
#include <sstream>

#include "base/fail.hpp"

namespace rankfit {
namespace {

ExaminedNode examined_from_bytes(const std::string& bytes) try {
  std::istringstream stream(bytes);
  ExaminedNode node;
  NodeTraits traits;
  cereal::BinaryInputArchive{stream}(node.host, node.failure, traits);
  if (node.failure.empty()) node.traits = std::make_shared<NodeTraits>(std::move(traits));
  return node;
} catch (const cereal::Exception&) {
  fail(ErrorKind::transport, "a node's description arrived cut short");
}

}  // namespace

std::string to_bytes(const ExaminedNode& node) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(node.host, node.failure,
                                     node.traits ? *node.traits : NodeTraits());
  return std::move(bytes).str();
}

std::vector<ExaminedNode> examined_nodes_from(std::span<const std::string> answers,
                                              bool one_for_each_node) {
  std::vector<ExaminedNode> nodes;
  std::set<std::string> hosts;
  for (const std::string& bytes : answers) {
    ExaminedNode node = examined_from_bytes(bytes);
    if (hosts.insert(node.host).second || one_for_each_node) nodes.push_back(std::move(node));
  }
  return nodes;
}

JobNodes examine_job(Communicator& job, const std::function<ExaminedNode()>& examine,
                     bool even_one) {
  const std::unique_ptr<Communicator> node = job.split_by_node();
  if (node->size() == job.size() && !even_one) return {};
  std::optional<bool> hangs;
  const auto gathered = gather(job, agree(job, [&] {
                                 if (node->rank() != 0) return std::string();
                                 const ExaminedNode own = examine();
                                 hangs = own.traits == nullptr;
                                 return to_bytes(own);
                               }));
  JobNodes result;
  agree(job, [&] {
    result.own_driver_hangs = broadcast(*node, hangs);
    if (!gathered) return;
    result.nodes.emplace();
    for (const std::string& bytes : *gathered) {
      if (!bytes.empty()) result.nodes->push_back(examined_from_bytes(bytes));
    }
  });
  return result;
}

}  // namespace rankfit
