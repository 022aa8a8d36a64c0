#pragma once

#include <rankfit/topology.hpp>
#include <string>

#include "backends/topology_source/hwloc/plain_xml.hpp"

// The side of the process that runs libhwloc. It is of the same build as its caller.
namespace rankfit::hwloc {

inline constexpr unsigned time_limit_seconds = 60;

struct Request {
  std::string library;    ///< the path of the libhwloc that the caller found
  std::string synthetic;  ///< the description, where `xml` has no text
  PlainXml xml;
};

struct Answer {
  std::string failure;  ///< empty on success
  MachineFacts facts;
};

/// Loads the machine of a serialised Request with libhwloc, and writes the Answer to `pipe`. Only a
/// process that ends right after may call this: it frees nothing, may crash, and resets signals
/// and output.
void serve(std::string request_bytes, int pipe);

}  // namespace rankfit::hwloc
