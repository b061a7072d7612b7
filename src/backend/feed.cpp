#include "feed.h"

#include <algorithm>

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

#include "device_views.h"
#include "tensors.h"

namespace clinicface {
namespace {

constexpr std::size_t rows_per_upload = 512;

at::ScalarType scalar_type(Inputs::Type type) {
  if (type == Inputs::Type::uint8) return at::kByte;
  return type == Inputs::Type::float16 ? at::kHalf : at::kFloat;
}

}  // namespace

Feed::Feed(Inputs inputs, Shape shape, at::Device device)
    : inputs_(std::move(inputs)), shape_(std::move(shape)), device_(device) {}

Feed::Feed(std::span<const CropView> crops, at::Device device)
    : Feed({.read = [crops](Example example,
                            std::span<char> out) { std::ranges::copy(crops[example.row], out.begin()); },
            .rows = crops.size()},
           {crop_side, crop_side, 3}, device) {}

void Feed::make_resident() {
  const std::vector<Example> all = stored_examples(inputs_);
  resident_ = at::empty({std::ssize(all), static_cast<std::int64_t>(element_count(shape_))},
                        at::TensorOptions(device_).dtype(scalar_type(inputs_.type)));
  for (std::size_t done = 0; done < all.size(); done += rows_per_upload) {
    const auto part = std::span(all).subspan(done, std::min(rows_per_upload, all.size() - done));
    resident_.narrow(0, static_cast<std::int64_t>(done), std::ssize(part)).copy_(read(part));
  }
}

at::Tensor Feed::read(std::span<const Example> examples) const {
  const at::Tensor rows = at::empty({std::ssize(examples), static_cast<std::int64_t>(element_count(shape_))},
                                    scalar_type(inputs_.type));
  const std::size_t bytes = rows.nbytes() / examples.size();
  char* start = static_cast<char*>(rows.data_ptr());
  at::parallel_for(0, std::ssize(examples), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) inputs_.read(examples[i], {start + i * bytes, bytes});
  });
  return rows;
}

at::Tensor Feed::pick(std::span<const Example> examples) const {
  const bool draws_views = !inputs_.view_seeds.empty();
  std::vector<std::int64_t> positions;
  std::vector<ViewPlan> plans;
  for (const auto& [row, view] : examples) {
    positions.push_back(static_cast<std::int64_t>(draws_views ? row : view * inputs_.rows + row));
    if (draws_views) plans.push_back(plan_view(view, inputs_.view_seeds[row]));
  }
  const at::Tensor rows = resident_.index_select(0, at::tensor(positions).to(device_));
  return draws_views ? render_views(rows.view({-1, crop_side, crop_side, 3}), plans).flatten(1) : rows;
}

at::Tensor Feed::batch(std::span<const Example> examples) const {
  at::Tensor rows = resident_.defined() ? pick(examples) : read(examples).to(device_);
  if (shape_.size() == 1) return rows;
  // An image's shape already ends with its channels.
  if (inputs_.type == Inputs::Type::uint8) return rows.view({-1, shape_[0], shape_[1], shape_[2]});
  return rows.view({-1, shape_[1], shape_[2], shape_[0]}).permute({0, 3, 1, 2});
}

Embeddings Feed::run(std::span<const Example> examples,
                     const std::function<at::Tensor(const at::Tensor&)>& forward) const {
  // On a CPU, small batches of images keep the first layers' outputs in the cache.
  const std::size_t size = device_.is_cpu() && inputs_.type == Inputs::Type::uint8 ? 16 : 128;
  const c10::NoGradGuard no_gradients;
  Embeddings outputs;
  for (std::size_t done = 0; done < examples.size(); done += size) {
    const auto part = examples.subspan(done, std::min(size, examples.size() - done));
    const Tensor rows = from_torch(forward(batch(part)));
    outputs.width = rows.values.size() / part.size();
    outputs.values.insert(outputs.values.end(), rows.values.begin(), rows.values.end());
  }
  return outputs;
}

}  // namespace clinicface
