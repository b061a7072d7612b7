#include "clinicface/core/fingerprint.h"

#include <cerrno>
#include <format>
#include <system_error>
#include <vector>

#include <boost/hash2/sha2.hpp>
#include <sys/random.h>
#include <unistd.h>
#include <xxhash.h>

namespace clinicface {
namespace {

XXH3_state_t* as_state(void* state) { return static_cast<XXH3_state_t*>(state); }

}  // namespace

Fingerprint::Fingerprint()
    : state_(XXH3_createState(), [](void* state) { XXH3_freeState(as_state(state)); }) {
  XXH3_128bits_reset(as_state(state_.get()));
}

Fingerprint& Fingerprint::add(std::string_view part) {
  add(std::uint64_t{part.size()});
  XXH3_128bits_update(as_state(state_.get()), part.data(), part.size());
  return *this;
}

Fingerprint& Fingerprint::add(std::uint64_t number) {
  XXH3_128bits_update(as_state(state_.get()), &number, sizeof number);
  return *this;
}

std::string Fingerprint::hex() const {
  const XXH128_hash_t digest = XXH3_128bits_digest(as_state(state_.get()));
  return std::format("{:016x}{:016x}", digest.high64, digest.low64);
}

std::uint64_t stable_hash(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::string sha256(std::string_view bytes) {
  boost::hash2::sha2_256 hash;
  hash.update(bytes.data(), bytes.size());
  return to_string(hash.result());
}

std::string random_secret(std::size_t bytes) {
  std::vector<unsigned char> secret(bytes);
  if (getentropy(secret.data(), bytes) != 0)
    throw std::system_error(errno, std::generic_category(), "getentropy");
  std::string text;
  for (const unsigned char byte : secret) text += std::format("{:02x}", byte);
  return text;
}

}  // namespace clinicface
