#pragma once

#include <cstddef>
#include <string>

namespace clinicface {

struct Fetched {
  std::string bytes;
  /// Empty when the server answered in full, or with more than was expected.
  std::string fault;
};

/// Takes at most `expected_bytes` from the address, and shows the progress.
Fetched fetch(const std::string& address, std::size_t expected_bytes);

}  // namespace clinicface
