#include "clinicface/training/views.h"

#include <algorithm>
#include <cmath>

#include "clinicface/core/random.h"

namespace clinicface {
namespace {

using Pixels = std::span<std::uint8_t, crop_bytes>;

void mirror(Pixels pixels) {
  for (std::uint8_t* row = pixels.data(); row != pixels.data() + crop_bytes; row += 3 * crop_side) {
    for (int x = 0; x < crop_side / 2; ++x)
      std::swap_ranges(row + 3 * x, row + 3 * x + 3, row + 3 * (crop_side - 1 - x));
  }
}

/// About as much as a detector's landmarks err.
Similarity random_move(Random& random) {
  const double scale = std::exp(random.normal(0, 0.04));
  const double angle = random.normal(0, 0.04);
  Similarity move{scale * std::cos(angle), scale * std::sin(angle), {}};
  const Point nose = crop_landmarks[2];
  const Point moved = move(nose);
  move.shift = {nose.x - moved.x + random.normal(0, 2), nose.y - moved.y + random.normal(0, 2)};
  return move;
}

void soften(Pixels pixels, double scale) {
  const Similarity shrink{scale, 0, {}};
  Crop small;
  warp_to_crop(view_of(pixels), shrink, small);
  warp_to_crop(view_of(small), shrink.inverse(), pixels);
}

void recolour(Pixels pixels, float saturation, const std::array<float, 3>& gains) {
  for (std::size_t at = 0; at < crop_bytes; at += 3) {
    const float grey = static_cast<float>(pixels[at] + pixels[at + 1] + pixels[at + 2]) / 3;
    for (std::size_t c = 0; c < 3; ++c) {
      pixels[at + c] = static_cast<std::uint8_t>(
          std::clamp(gains[c] * (grey + saturation * (pixels[at + c] - grey)), 0.0F, 255.0F));
    }
  }
}

}  // namespace

ViewPlan plan_view(std::uint64_t view, std::uint64_t seed) {
  ViewPlan plan{.is_altered = view >= 2, .is_mirrored = view % 2 == 1};
  if (!plan.is_altered) return plan;
  Random random(seed, "view", view);
  plan.move = random_move(random);
  if (random.chance(0.3)) plan.shrink = random.uniform(least_shrink, 0.7);
  plan.saturation = static_cast<float>(random.chance(0.2) ? 0 : random.uniform(0.6, 1.3));
  const double exposure = random.normal(0, 0.15);
  for (float& gain : plan.gains) gain = static_cast<float>(std::exp(exposure + random.normal(0, 0.05)));
  return plan;
}

void render_view(CropView crop, const ViewPlan& plan, Pixels out) {
  if (plan.is_altered) {
    warp_to_crop(view_of(crop), plan.move, out);
    if (plan.shrink < 1) soften(out, plan.shrink);
    recolour(out, plan.saturation, plan.gains);
  } else {
    std::ranges::copy(crop, out.begin());
  }
  if (plan.is_mirrored) mirror(out);
}

}  // namespace clinicface
