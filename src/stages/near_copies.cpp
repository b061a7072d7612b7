#include "near_copies.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include <Eigen/Core>

#include "clinicface/core/fingerprint.h"
#include "clinicface/core/json.h"
#include "clinicface/core/parallel.h"

namespace clinicface {
namespace {

/// Between 32x32 grey thumbnails. Photos of two people reach 0.94 in FG-NET and ORL.
constexpr float least_correlation = 0.98F;
/// Between their Laplacians. Smooth faces can pass the first test, and in the generated clinic reach 0.89
/// here.
constexpr float least_edge_correlation = 0.93F;
/// Compression keeps a crop's mean grey, from 0 to 255, to within this.
constexpr float most_grey_change = 2.5F;

using Copies = std::map<std::uint64_t, std::uint64_t>;

template <int Side>
struct Thumbnail {
  Thumbnail() = default;
  explicit Thumbnail(CropView crop) {
    constexpr int cell = crop_side / Side;
    const std::uint8_t* levels = crop.data();
    for (int y = 0; y < crop_side; ++y) {
      for (int x = 0; x < Side; ++x, levels += 3 * cell)
        pattern[y / cell * Side + x] += static_cast<float>(std::accumulate(levels, levels + 3 * cell, 0));
    }
    grey = pattern.mean() / (3 * cell * cell);
    pattern.array() -= pattern.mean();
    pattern.normalize();
  }

  bool matches(const Thumbnail& other) const { return pattern.dot(other.pattern) >= least_correlation; }

  Eigen::Vector<float, Side * Side> pattern = Eigen::Vector<float, Side * Side>::Zero();
  float grey = 0;
};

Eigen::VectorXf edges_of(const Thumbnail<32>& thumbnail) {
  const auto grey = thumbnail.pattern.reshaped(32, 32);
  const auto shifted = [&grey](int x, int y) { return grey.block(x, y, 30, 30); };
  const Eigen::MatrixXf edges =
      4 * shifted(1, 1) - shifted(0, 1) - shifted(2, 1) - shifted(1, 0) - shifted(1, 2);
  return edges.reshaped().normalized();
}

bool are_copies(const Thumbnail<32>& a, const Thumbnail<32>& b) {
  return a.matches(b) && edges_of(a).dot(edges_of(b)) >= least_edge_correlation;
}

struct Candidate {
  std::uint64_t hash;
  CropView crop;
  /// Small enough to keep for every crop, and it rules out nearly all pairs.
  Thumbnail<8> coarse;
};

std::optional<std::uint64_t> first_match(const Candidate& own, std::span<const Candidate> brighter) {
  for (const Candidate& other : brighter) {
    if (other.coarse.grey > own.coarse.grey + most_grey_change) break;
    if (own.coarse.matches(other.coarse) && are_copies(Thumbnail<32>(own.crop), Thumbnail<32>(other.crop)))
      return other.hash;
  }
  return std::nullopt;
}

Copies search(const std::map<std::uint64_t, CropView>& crops, int threads) {
  std::vector<Candidate> all;
  all.reserve(crops.size());
  for (const auto& [hash, crop] : crops) all.push_back({hash, crop});
  parallel_for(all.size(), threads, [&](std::size_t i, int) { all[i].coarse = Thumbnail<8>(all[i].crop); });
  std::ranges::sort(all, {}, [](const Candidate& one) { return std::pair(one.coarse.grey, one.hash); });
  std::vector<std::optional<std::uint64_t>> matches(all.size());
  parallel_for(all.size(), threads,
               [&](std::size_t i, int) { matches[i] = first_match(all[i], std::span(all).subspan(i + 1)); });
  Copies copies;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (matches[i]) copies[all[i].hash] = *matches[i];
  }
  return copies;
}

}  // namespace

Copies find_near_copies(const std::map<std::uint64_t, CropView>& crops, const Workspace& workspace,
                        int threads) {
  Fingerprint inputs;
  inputs.add(std::format("{} {} {}", least_correlation, least_edge_correlation, most_grey_change));
  for (const auto& [hash, crop] : crops) inputs.add(hash);
  const fs::path cache = workspace.cache() / "near-copies.json";
  if (fs::exists(cache)) {
    const Json stored = Json::parse(read_file(cache), nullptr, false);
    if (stored.is_object() && stored.value("fingerprint", "") == inputs.hex())
      return stored.at("copies").get<Copies>();
  }
  Copies copies = search(crops, threads);
  write_json(cache, {{"format", 1}, {"fingerprint", inputs.hex()}, {"copies", copies}});
  return copies;
}

}  // namespace clinicface
