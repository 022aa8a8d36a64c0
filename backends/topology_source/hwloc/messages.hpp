#pragma once

#include <optional>
#include <rankfit/topology.hpp>
#include <string>

#include "backends/topology_source/hwloc/plain_xml.hpp"

// What passes between the caller and the process that runs libhwloc. Both are of one build.
namespace rankfit::hwloc {

struct Request {
  std::string library;    ///< the path of the libhwloc that the caller found
  std::string synthetic;  ///< the description, where `xml` has no text
  PlainXml xml;
};

struct Answer {
  std::string failure;  ///< empty on success
  MachineFacts facts;
};

std::string to_bytes(Request request);
std::string to_bytes(Answer answer);

/// Nothing if the bytes are cut short.
std::optional<Request> request_from(std::string bytes);
std::optional<Answer> answer_from(std::string bytes);

}  // namespace rankfit::hwloc
