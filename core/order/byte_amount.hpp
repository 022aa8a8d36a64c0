#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rankfit::order {

/// "12.3 GB"
std::string byte_amount(std::int64_t bytes);

/// Reads "70G", "1.5 GB", "512MiB", "2e9" or "4096". G and GB are powers of 1000, Gi and GiB of
/// 1024.
std::int64_t parse_byte_amount(std::string_view text);

}  // namespace rankfit::order
