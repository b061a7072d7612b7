#include "device_views.h"

#include <algorithm>

#include <ATen/TensorOperators.h>
#include <ATen/native/GridSamplerUtils.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/grid_sampler.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>

namespace clinicface {
namespace {

/// The columns of the table in which the plans travel to the device.
enum Column { cosine, sine, shift_x, shift_y, shrink, saturation, red, green, blue, mirrored, columns };

/// Shrinking by `least_shrink` averages this many samples each way.
constexpr int most_samples = 4;
static_assert(1 / least_shrink - 0.25 <= most_samples);

/// [columns, N, 1, 1].
at::Tensor table_of(std::span<const ViewPlan> plans, at::Device device) {
  std::vector<double> values;
  for (const ViewPlan& plan : plans) {
    const Similarity back = plan.move.inverse();
    values.insert(values.end(), {back.a, back.b, back.shift.x, back.shift.y, plan.shrink, plan.saturation,
                                 plan.gains[0], plan.gains[1], plan.gains[2], plan.is_mirrored ? 1.0 : 0.0});
  }
  return at::tensor(values).to(at::kFloat).to(device).view({-1, columns, 1, 1}).transpose(0, 1);
}

/// 0 to 159, as a row.
at::Tensor places(const at::Tensor& like) { return at::arange(crop_side, like.options()).unsqueeze(0); }

at::Tensor reframe(const at::Tensor& pixels, const at::Tensor& plan) {
  const at::Tensor x = places(plan);
  const at::Tensor y = x.t();
  const at::Tensor sources = at::stack(
      {plan[cosine] * x - plan[sine] * y + plan[shift_x], plan[sine] * x + plan[cosine] * y + plan[shift_y]},
      3);
  using at::native::detail::GridSamplerInterpolation;
  using at::native::detail::GridSamplerPadding;
  return at::grid_sampler(pixels, sources * (2.0 / (crop_side - 1)) - 1,
                          static_cast<int>(GridSamplerInterpolation::Bilinear),
                          static_cast<int>(GridSamplerPadding::Border), true)
      .round();
}

/// For each position, the weight that linear interpolation gives to each of a line's pixels.
at::Tensor interpolation(const at::Tensor& positions) {
  return (1 - (positions.clamp(0, crop_side - 1) - places(positions)).abs()).relu();
}

/// Shrinking and enlarging act on rows and columns alike, so each is one matrix applied from both sides.
at::Tensor soften(const at::Tensor& pixels, const at::Tensor& scale) {
  const at::Tensor line = places(scale).t();
  const at::Tensor samples = (scale.reciprocal() - 0.25).ceil();
  const at::Tensor sample = at::arange(most_samples, scale.options()).view({-1, 1, 1, 1});
  const at::Tensor smaller =
      (interpolation((line - 0.5 + (sample + 0.5) / samples) / scale) * (sample < samples) / samples).sum(0);
  const auto resample = [](const at::Tensor& matrix, const at::Tensor& image) {
    return matrix.unsqueeze(1).matmul(image).matmul(matrix.mT().unsqueeze(1)).round();
  };
  return resample(interpolation(line * scale), resample(smaller, pixels));
}

at::Tensor recolour(const at::Tensor& pixels, const at::Tensor& plan) {
  const at::Tensor grey = pixels.mean(1, true);
  const at::Tensor gains = plan.narrow(0, red, 3).transpose(0, 1);
  // Fractions are cut off, so a colour that stays as it is must not come out a hair lower.
  return (gains * (grey + plan[saturation].unsqueeze(1) * (pixels - grey)) + 1e-3).clamp(0, 255);
}

}  // namespace

at::Tensor render_views(const at::Tensor& crops, std::span<const ViewPlan> plans) {
  const at::Tensor plan = table_of(plans, crops.device());
  at::Tensor views = crops;
  if (std::ranges::any_of(plans, &ViewPlan::is_altered)) {
    const at::Tensor moved = reframe(crops.permute({0, 3, 1, 2}).to(at::kFloat), plan);
    views = recolour(soften(moved, plan[shrink]), plan).permute({0, 2, 3, 1}).to(at::kByte);
  }
  return at::where(plan[mirrored].unsqueeze(1) > 0, views.flip(2), views).contiguous();
}

}  // namespace clinicface
