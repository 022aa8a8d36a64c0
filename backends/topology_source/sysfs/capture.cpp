#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "backends/topology_source/sysfs/sysfs.hpp"
#include "backends/topology_source/xml.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

namespace fs = std::filesystem;

/// Takes out what identifies the hardware or its users, and keeps equal things equal.
class Anonymiser {
 public:
  /// An interface may be named after its MAC address: enx0123456789ab.
  std::string path(std::string text) {
    constexpr std::string_view marker = "/net/enx";
    constexpr std::size_t digits = 12;
    if (const std::size_t at = text.find(marker); at != text.npos) {
      const std::size_t start = at + marker.size();
      const std::size_t size = std::min(digits, text.find('/', start) - start);
      text.replace(start, size, fmt::format("{:012x}", number_for(text.substr(start, size))));
    }
    return text;
  }

  std::string file(std::string_view path, const std::string& text) {
    if (path.ends_with("/information")) return nvidia_information(text);
    if (path.ends_with("/properties")) return kfd_properties(text);
    if (path == "proc/mounts" || path == "proc/self/mountinfo") return cgroup_mounts(text);
    if (path == "proc/cpuinfo") return only(text, {"model name", "CPU implementer", "CPU part"});
    if (path.ends_with(".xml")) return without_identifiers(text);
    return text + '\n';
  }

 private:
  static std::string only(std::string_view text, std::initializer_list<std::string_view> keys) {
    std::string kept;
    for (const std::string_view key : keys) {
      if (const auto value = field(text, key); !value.empty()) {
        kept += fmt::format("{} {}\n", key, value);
      }
    }
    return kept;
  }

  /// A hint file may be one of NCCL's dumps, which name the host and each NIC's GUID.
  static std::string without_identifiers(std::string_view text) {
    const pugi::xml_document document = parse_xml(text);
    for (const pugi::xpath_node& found : document.select_nodes("//@guid | //@host_hash")) {
      found.parent().remove_attribute(found.attribute());
    }
    std::ostringstream printed;
    document.print(printed, "  ");
    return std::move(printed).str();
  }

  static std::string cgroup_mounts(std::string_view text) {
    std::string kept;
    for (const std::string_view line : split(text, '\n')) {
      for (const std::string_view type : {" cgroup ", " cgroup2 ", " cpuset "}) {
        if (line.find(type) == line.npos) continue;
        kept.append(line) += '\n';
        break;
      }
    }
    return kept;
  }

  std::string nvidia_information(std::string_view text) {
    std::string kept = only(text, {"Model:", "Device Minor:", "GPU Excluded:", "Blacklisted:"});
    const std::string_view uuid = field(text, "GPU UUID:");
    if (uuid.empty() || uuid.find('?') != uuid.npos) return kept;
    return kept +
           fmt::format("GPU UUID: GPU-{:08x}-0000-0000-0000-000000000000\n", number_for(uuid));
  }

  std::string kfd_properties(std::string_view text) {
    std::string kept = only(
        text, {"simd_count", "simd_per_cu", "device_id", "domain", "location_id",
               "drm_render_minor", "type", "node_to", "weight", "min_bandwidth", "max_bandwidth"});
    const std::string_view serial = field(text, "unique_id");
    if (serial.empty() || serial == "0") return kept;
    return kept + fmt::format("unique_id {}\n", number_for(serial));
  }

  std::size_t number_for(std::string_view secret) {
    return numbers_.emplace(secret, numbers_.size() + 1).first->second;
  }

  std::map<std::string, std::size_t> numbers_;
};

/// Symbolic links are made last, so that nothing is written through one.
void save(const Recording& recording, const fs::path& folder) {
  Anonymiser anonymise;
  for (const std::string& entry : recording.entries) {
    if (!recording.links.contains(entry)) fs::create_directories(folder / anonymise.path(entry));
  }
  for (const auto& [path, text] : recording.files) {
    const fs::path target = folder / anonymise.path(path);
    fs::create_directories(target.parent_path());
    // Not write_file: the folder as a whole is the draft, and a thousand fsyncs are slow.
    const Descriptor file(::open(target.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file) throw fs::filesystem_error("open", {errno, std::generic_category()});
    write_all(file.get(), anonymise.file(path, text), "the capture");
  }
  for (const auto& [path, target] : recording.links) {
    fs::create_directories((folder / path).parent_path());
    if (!fs::exists(folder / path)) fs::create_symlink(target, folder / path);
  }
}

void save_whole(const Recording& recording, const std::string& folder) {
  fs::path target = fs::weakly_canonical(fs::absolute(folder));
  if (!target.has_filename()) target = target.parent_path();
  if (fs::exists(target) && (!fs::is_directory(target) || !fs::is_empty(target))) {
    refuse("{} is in the way: a capture needs a new or empty folder", printable(folder));
  }
  const fs::path draft = fmt::format("{}.{}.part", target.string(), ::getpid());
  if (!fs::create_directory(draft)) refuse("{} is in the way", printable(draft.string()));
  try {
    save(recording, draft);
    fs::rename(draft, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
    throw;
  }
}

}  // namespace

void save_capture(const Recording& recording, const std::string& folder) {
  try {
    save_whole(recording, folder);
  } catch (const fs::filesystem_error& error) {
    throw Error(ErrorKind::system,
                fmt::format("cannot write {}: {}", printable(folder), error.code().message()),
                error.code().value());
  }
}

}  // namespace rankfit::sysfs
