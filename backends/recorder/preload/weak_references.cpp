#include "backends/recorder/preload/weak_references.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <span>

#include "backends/recorder/interface.hpp"

namespace rankfit::recorder {
namespace {

#define RANKFIT_NAMES(name, arguments, handler) #name, "P" #name,
constexpr const char* own_names[] = {RANKFIT_MPI_CALLS(RANKFIT_NAMES)};

/// The addresses of this library's functions that have nothing behind them.
struct MissingFunctions {
  std::array<Word, std::size(own_names)> addresses{};
  std::size_t count = 0;

  [[nodiscard]] bool has(Word address) const {
    for (const Word missing : std::span(addresses.data(), count)) {
      if (address == missing) return true;
    }
    return false;
  }
};

template <class Value>
Value* at_address(Word address) {
  return reinterpret_cast<Value*>(address);  // NOLINT(performance-no-int-to-ptr)
}

const ElfW(Phdr) * segment_of(const dl_phdr_info& object, ElfW(Word) type) {
  for (const auto& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    if (segment.p_type == type) return &segment;
  }
  return nullptr;
}

Word dynamic_value(const dl_phdr_info& object, ElfW(Sxword) tag) {
  const auto* const segment = segment_of(object, PT_DYNAMIC);
  if (segment == nullptr) return 0;
  const auto* entry = at_address<const ElfW(Dyn)>(object.dlpi_addr + segment->p_vaddr);
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/// On most processors the loader has already added the object's base.
template <class Entry>
const Entry* dynamic_table(const dl_phdr_info& object, ElfW(Sxword) tag) {
  const Word address = dynamic_value(object, tag);
  return at_address<const Entry>(address < object.dlpi_addr ? object.dlpi_addr + address : address);
}

/// The loader has made the whole pages of the segment PT_GNU_RELRO read-only.
void clear_reference(const dl_phdr_info& object, Word address) {
  const Word page_size = ::getpagesize();
  const Word page = address - address % page_size;
  const auto* const relro = segment_of(object, PT_GNU_RELRO);
  const Word start = relro == nullptr ? 0 : object.dlpi_addr + relro->p_vaddr;
  const bool is_read_only =
      relro != nullptr && address >= start && page + page_size <= start + relro->p_memsz;
  if (::mprotect(at_address<void>(page), page_size, PROT_READ | PROT_WRITE) != 0) return;
  *at_address<Word>(address) = 0;
  if (is_read_only) ::mprotect(at_address<void>(page), page_size, PROT_READ);
}

int clear_in_object(dl_phdr_info* object, std::size_t /*size*/, void* missing) {
  const auto* const symbols = dynamic_table<ElfW(Sym)>(*object, DT_SYMTAB);
  const std::span relocations(dynamic_table<ElfW(Rela)>(*object, DT_RELA),
                              dynamic_value(*object, DT_RELASZ) / sizeof(ElfW(Rela)));
  for (const auto& relocation : relocations) {
    const auto& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
    if (ELF64_ST_BIND(symbol.st_info) != STB_WEAK || symbol.st_shndx != SHN_UNDEF) continue;
    const Word address = object->dlpi_addr + relocation.r_offset;
    if (static_cast<MissingFunctions*>(missing)->has(*at_address<Word>(address)))
      clear_reference(*object, address);
  }
  return 0;
}

bool has_loaded_more_objects() {
  static std::atomic<int> loads_seen = 0;
  const int loads = ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void*) { return static_cast<int>(object->dlpi_adds); },
      nullptr);
  return loads_seen.exchange(loads) != loads;
}

}  // namespace

void clear_weak_references_to_missing_functions() {
  if (!has_loaded_more_objects()) return;
  MissingFunctions missing;
  for (const char* const name : own_names) {
    if (::dlsym(RTLD_NEXT, name) == nullptr)
      missing.addresses[missing.count++] = reinterpret_cast<Word>(::dlsym(RTLD_DEFAULT, name));
  }
  ::dl_iterate_phdr(clear_in_object, &missing);
}

}  // namespace rankfit::recorder
