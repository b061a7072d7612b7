#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "clinicface/core/crop.h"

namespace clinicface {

inline constexpr double least_shrink = 0.3;

/// How a view differs from its crop, in the order in which the changes are made.
struct ViewPlan {
  /// False when the mirror is the only change, if any.
  bool is_altered = false;
  Similarity move;
  /// The picture is shrunk by this factor and enlarged again.
  double shrink = 1;
  float saturation = 1;
  std::array<float, 3> gains{1, 1, 1};
  bool is_mirrored = false;
};

/// View 0 is the crop itself and view 1 its mirror image. Later ones, of which the odd are mirrored,
/// also change the framing, sharpness and colour a little, as `view` and `seed` decide.
ViewPlan plan_view(std::uint64_t view, std::uint64_t seed);

void render_view(CropView crop, const ViewPlan& plan, std::span<std::uint8_t, crop_bytes> out);

}  // namespace clinicface
