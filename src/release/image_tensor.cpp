#include "image_tensor.h"

namespace clinicface {
namespace {

/// The colour of one pixel of the crop resized to `side`: the mean of a grid of samples, lest it alias.
std::array<float, 3> resampled(const RgbView& crop, int side, int x, int y) {
  const int grid = (crop_side + side - 1) / side;
  const auto place = [&](int pixel, int step) {
    return static_cast<float>((pixel + (step + 0.5) / grid) * crop_side / side - 0.5);
  };
  std::array<float, 3> sum{};
  for (int i = 0; i < grid; ++i) {
    for (int j = 0; j < grid; ++j) add_sample(crop, place(x, j), place(y, i), sum);
  }
  for (float& channel : sum) channel /= static_cast<float>(grid * grid);
  return sum;
}

}  // namespace

void fill_image(CropView crop, const OnnxInput& input, std::span<float> image) {
  const auto scaled = [offset = static_cast<float>(input.offset), scale = static_cast<float>(input.scale)](
                          float pixel) { return (pixel - offset) * scale; };
  const bool interleaved = input.layout == Layout::nhwc;
  if (input.side == crop_side && interleaved && input.channels == ChannelOrder::rgb) {
    std::ranges::transform(crop, image.begin(), scaled);
    return;
  }
  const RgbView view = view_of(crop);
  const std::size_t pixel_step = interleaved ? 3 : 1;
  const std::size_t channel_step = interleaved ? 1 : image.size() / 3;
  for (int y = 0; y < input.side; ++y) {
    for (int x = 0; x < input.side; ++x) {
      std::array<float, 3> colour = resampled(view, input.side, x, y);
      if (input.channels == ChannelOrder::bgr) std::swap(colour[0], colour[2]);
      for (std::size_t c = 0; c < 3; ++c) {
        image[(y * input.side + x) * pixel_step + c * channel_step] = scaled(colour[c]);
      }
    }
  }
}

}  // namespace clinicface
