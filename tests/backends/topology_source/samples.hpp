#pragma once

#include <rankfit/load_topology.hpp>
#include <string>

#include "tests/support/support.hpp"

// One machine as two kinds of file. Each of its two NUMA nodes has two CPUs. On node 0 a GPU and
// mlx5_0 share a switch; node 1 has a GPU.
namespace rankfit::tests {

inline const std::string hwloc_sample = R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
<object type="Machine" cpuset="0xf" complete_cpuset="0xf" allowed_cpuset="0xf" nodeset="0x3" complete_nodeset="0x3" allowed_nodeset="0x3">
 <info name="HostName" value="node7"/>
 <object type="Package" cpuset="0x3" complete_cpuset="0x3" nodeset="0x1" complete_nodeset="0x1">
  <object type="NUMANode" os_index="0" cpuset="0x3" complete_cpuset="0x3" nodeset="0x1" complete_nodeset="0x1" local_memory="4096"/>
  <object type="Core" cpuset="0x3" complete_cpuset="0x3" nodeset="0x1" complete_nodeset="0x1">
   <object type="PU" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"/>
   <object type="PU" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x1" complete_nodeset="0x1"/>
  </object>
  <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[00-04]">
   <object type="Bridge" bridge_type="1-1" depth="1" bridge_pci="0000:[01-04]" pci_busid="0000:00:01.0" pci_type="0604 [1022:1483] [0000:0000] 00" pci_link_speed="31.507692">
    <object type="Bridge" bridge_type="1-1" depth="2" bridge_pci="0000:[02-04]" pci_busid="0000:01:00.0" pci_type="0604 [1000:c010] [0000:0000] 00" pci_link_speed="31.507692">
     <object type="Bridge" bridge_type="1-1" depth="3" bridge_pci="0000:[03-03]" pci_busid="0000:02:00.0" pci_type="0604 [1000:c010] [0000:0000] 00" pci_link_speed="31.507692">
      <object type="PCIDev" pci_busid="0000:03:00.0" pci_type="0302 [10de:20b0] [0000:0000] 00" pci_link_speed="31.507692">
       <object type="OSDev" name="nvml0" osdev_type="1">
        <info name="GPUModel" value="A100"/>
        <info name="NVIDIAUUID" value="GPU-0a"/>
       </object>
      </object>
     </object>
     <object type="Bridge" bridge_type="1-1" depth="3" bridge_pci="0000:[04-04]" pci_busid="0000:02:01.0" pci_type="0604 [1000:c010] [0000:0000] 00" pci_link_speed="31.507692">
      <object type="PCIDev" pci_busid="0000:04:00.0" pci_type="0207 [15b3:101b] [0000:0000] 00" pci_link_speed="31.507692">
       <object type="OSDev" name="ib0" osdev_type="2"/>
       <object type="OSDev" name="mlx5_0" osdev_type="3"><info name="Port1State" value="4"/></object>
      </object>
     </object>
    </object>
   </object>
  </object>
 </object>
 <object type="Package" cpuset="0xc" complete_cpuset="0xc" nodeset="0x2" complete_nodeset="0x2">
  <object type="NUMANode" os_index="1" cpuset="0xc" complete_cpuset="0xc" nodeset="0x2" complete_nodeset="0x2" local_memory="4096"/>
  <object type="Core" cpuset="0xc" complete_cpuset="0xc" nodeset="0x2" complete_nodeset="0x2">
   <object type="PU" os_index="2" cpuset="0x4" complete_cpuset="0x4" nodeset="0x2" complete_nodeset="0x2"/>
   <object type="PU" os_index="3" cpuset="0x8" complete_cpuset="0x8" nodeset="0x2" complete_nodeset="0x2"/>
  </object>
  <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[80-80]">
   <object type="PCIDev" pci_busid="0000:80:01.0" pci_type="0302 [10de:20b0] [0000:0000] 00" pci_link_speed="15.753846"></object>
  </object>
 </object>
</object>
</topology>
)";

inline const std::string nccl_sample = R"(<system version="1">
 <cpu numaid="0" affinity="00000003">
  <pci busid="0000:01:00.0" class="0x060400" link_speed="16.0 GT/s PCIe" link_width="16">
   <pci busid="0000:03:00.0" class="0x030200" vendor="0x10de" link_speed="16.0 GT/s PCIe" link_width="16"><gpu dev="0"/></pci>
   <pci busid="0000:04:00.0" class="0x020700" vendor="0x15b3" link_speed="16.0 GT/s PCIe" link_width="16">
    <nic><net name="mlx5_0" port="1" speed="200000"/></nic>
   </pci>
  </pci>
 </cpu>
 <cpu numaid="1" affinity="0000000c">
  <pci busid="0000:80:01.0" class="0x030200" link_speed="8 GT/s" link_width="16"/>
 </cpu>
</system>
)";

/// `text` with every `from` replaced; there must be one.
inline std::string edited(std::string text, std::string_view from, std::string_view to) {
  BOOST_REQUIRE(mentions(text, from));
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline Topology load_text(std::string_view text) {
  return load_topology(TempDir().write("machine.xml", text));
}

inline boost::test_tools::assertion_result text_is_refused(std::string_view text,
                                                           std::string_view words) {
  return fails_with(ErrorKind::input, words, [&] { load_text(text); });
}

}  // namespace rankfit::tests
