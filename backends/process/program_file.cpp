#include "backends/process/program_file.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/posix/descriptor.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

std::string program_path(const std::string& name) {
  const char* const folders = std::getenv("PATH");
  if (name.find('/') != name.npos || folders == nullptr) return name;
  for (const std::string_view folder : split(folders, ':')) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    if (::access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

template <class Record>
bool read_record(const Descriptor& file, std::size_t offset, Record& record) {
  return ::pread(file.get(), &record, sizeof record, static_cast<off_t>(offset)) == sizeof record;
}

}  // namespace

bool is_static_program(const std::string& name) {
  const Descriptor file(::open(program_path(name).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  ElfW(Ehdr) header{};
  ElfW(Phdr) segment{};
  if (!read_record(file, 0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_phentsize != sizeof segment) {
    return false;
  }
  for (int index = 0; index < header.e_phnum; ++index) {
    if (!read_record(file, header.e_phoff + index * sizeof segment, segment) ||
        segment.p_type == PT_INTERP) {
      return false;
    }
  }
  return true;
}

}  // namespace rankfit
