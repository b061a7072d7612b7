#include <catch2/catch_test_macros.hpp>

#include "clinicface/core/random.h"
#include "harness.h"

namespace clinicface::fuzz {
namespace {

/// With a stretch cut out, repeated or overwritten.
std::string damaged(std::string bytes, Random& random) {
  const std::size_t at = random.below(bytes.size());
  const std::size_t length = 1 + random.below(8);
  if (random.chance(0.3)) return bytes.erase(at, length);
  if (random.chance(0.3)) return bytes.insert(at, bytes.substr(random.below(bytes.size()), length));
  bytes[at] = static_cast<char>(random.bits());
  return bytes;
}

TEST_CASE("every seed is accepted, and a damaged one is accepted or refused as bad input") {
  for (std::size_t index = 0; index < parsers().size(); ++index) {
    const Parser& parser = parsers()[index];
    Random random(1, parser.name);
    for (const std::string& seed : parser.seeds) {
      INFO(parser.name);
      REQUIRE_NOTHROW(parser.read(seed));
      for (int trial = 0; trial < 10; ++trial)
        CHECK_NOTHROW(accepts(static_cast<char>(index) + damaged(seed, random)));
    }
  }
}

}  // namespace
}  // namespace clinicface::fuzz
