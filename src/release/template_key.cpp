#include "clinicface/release/template_key.h"

#include <sodium.h>

#include "clinicface/core/error.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/matrix.h"
#include "clinicface/core/text.h"
#include "clinicface/network/architectures.h"

namespace clinicface {
namespace {

constexpr std::size_t least_key_bytes = 16;
constexpr std::size_t most_key_bytes = 4096;
constexpr std::string_view remedy =
    "Make a key with `openssl rand -hex 32 > FILE`, and keep it apart from the bundle.";

/// Near-normal numbers from ChaCha20. A sum of bytes needs no logarithm, so every machine gets the same.
Eigen::MatrixXd keyed_noise(const std::string& secret) {
  constexpr int terms = 16;
  std::array<unsigned char, randombytes_SEEDBYTES> seed{};
  if (sodium_init() < 0) throw std::runtime_error("libsodium did not start");
  crypto_generichash(seed.data(), seed.size(), reinterpret_cast<const unsigned char*>(secret.data()),
                     secret.size(), nullptr, 0);
  Eigen::ArrayXX<unsigned char> bytes(terms, embedding_width * embedding_width);
  randombytes_buf_deterministic(bytes.data(), bytes.size(), seed.data());
  const Eigen::ArrayXd sums = (bytes.cast<double>() - 127.5).colwise().sum();
  return sums.reshaped(embedding_width, embedding_width);
}

/// Gram-Schmidt, which unlike a library's QR has no choice of signs that a new version might change.
RowMatrix orthonormal(Eigen::MatrixXd columns) {
  for (Eigen::Index i = 0; i < columns.cols(); ++i) {
    for (Eigen::Index j = 0; j < i; ++j)
      columns.col(i) -= columns.col(j).dot(columns.col(i)) * columns.col(j);
    columns.col(i).normalize();
  }
  return columns.cast<float>();
}

}  // namespace

TemplateKey read_template_key(const fs::path& file) {
  if (!fs::is_regular_file(file) || fs::file_size(file) > most_key_bytes) {
    throw InputError("{} is not a template key, which is a file of at most {} bytes. {}", file.string(),
                     most_key_bytes, remedy);
  }
  const std::string secret(trimmed(read_file(file)));
  if (secret.size() < least_key_bytes) {
    throw InputError("the template key in {} is shorter than {} bytes, so it could be guessed. {}",
                     file.string(), least_key_bytes, remedy);
  }
  return {sha256("template key id: " + secret),
          rows_of(orthonormal(keyed_noise("template rotation: " + secret)))};
}

Embeddings rotated(const Embeddings& embeddings, const TemplateKey& key) {
  return rows_of(matrix_of(embeddings) * matrix_of(key.rotation).transpose());
}

void fold_template_key(Network& network, const TemplateKey& key) {
  for (const char* name : {"head.output.weight", "head.output.bias"}) {
    std::vector<float>& values = network.weights.at(name).values;
    const Embeddings plain{values.size() / embedding_width, values};
    values = rows_of(matrix_of(key.rotation) * matrix_of(plain)).values;
  }
}

}  // namespace clinicface
