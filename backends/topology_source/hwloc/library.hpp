#pragma once

#include <hwloc.h>

#include <string>

namespace rankfit::hwloc {

/// The calls of libhwloc that rankfit makes. The library is opened on construction and stays open;
/// without one, that is an Error of kind system.
class Library {
  struct Symbol {
    void* address;
    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };
  static void* open(const std::string& path);
  [[nodiscard]] Symbol find(const char* name) const;

  void* handle_;

 public:
  /// Without a `path`, it is the loader's libhwloc, else the one that the build found.
  explicit Library(const std::string& path = "") : handle_(open(path)) {}
  [[nodiscard]] std::string path() const;

  decltype(&hwloc_topology_init) init = find("hwloc_topology_init");
  decltype(&hwloc_topology_set_flags) set_flags = find("hwloc_topology_set_flags");
  decltype(&hwloc_topology_set_io_types_filter) set_io_filter =
      find("hwloc_topology_set_io_types_filter");
  decltype(&hwloc_topology_set_xmlbuffer) set_xml = find("hwloc_topology_set_xmlbuffer");
  decltype(&hwloc_topology_set_synthetic) set_synthetic = find("hwloc_topology_set_synthetic");
  decltype(&hwloc_topology_load) load = find("hwloc_topology_load");
  decltype(&hwloc_get_obj_by_depth) object = find("hwloc_get_obj_by_depth");
  decltype(&hwloc_topology_get_allowed_cpuset) allowed = find("hwloc_topology_get_allowed_cpuset");
  decltype(&hwloc_distances_get_by_type) distances = find("hwloc_distances_get_by_type");
  decltype(&hwloc_distances_get_by_name) named_distances = find("hwloc_distances_get_by_name");
  decltype(&hwloc_memattr_get_value) memory_attribute = find("hwloc_memattr_get_value");
  decltype(&hwloc_cpukinds_get_info) cpu_kind = find("hwloc_cpukinds_get_info");
  decltype(&hwloc_bitmap_alloc) new_bitmap = find("hwloc_bitmap_alloc");
  decltype(&hwloc_bitmap_next) next_set = find("hwloc_bitmap_next");
  decltype(&hwloc_bitmap_next_unset) next_unset = find("hwloc_bitmap_next_unset");
};

}  // namespace rankfit::hwloc
