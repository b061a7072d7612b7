// These run on CUDA where there is one, and otherwise take the same paths on the CPU.
#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "../../src/backend/feed.h"
#include "../../src/backend/tensors.h"
#include "small_job.h"

namespace clinicface {
namespace {

TEST_CASE_METHOD(SmallJob, "Views drawn on the device are the views drawn on the host") {
  const Feed host(job.train.inputs(), {crop_side, crop_side, 3}, at::kCPU);
  Feed resident(job.train.inputs(), {crop_side, crop_side, 3}, start_torch(Device::auto_, 1));
  resident.make_resident();
  std::vector<Example> examples(40);
  for (std::size_t i = 0; i < examples.size(); ++i) examples[i] = {i, i};
  const at::Tensor errors =
      host.batch(examples).to(at::kFloat).sub(resident.batch(examples).cpu()).abs().flatten(1);
  CHECK(errors.narrow(0, 0, 2).max().item<float>() == 0);
  CHECK(errors.max().item<float>() <= 3);
  CHECK(errors.mean(1).max().item<float>() < 0.1);
}

TEST_CASE_METHOD(SmallJob,
                 "Resident data and replayed steps track the plain path through halvings and phases") {
  recipe.loss.kind = GENERATE(LossKind::cosine_triplet, LossKind::semi_hard_triplet, LossKind::cosface);
  recipe.precision = Precision::float32;
  recipe.batch_statistics = false;
  recipe.batch.views = 2;
  recipe.head = {1e-4, 4, 5};
  recipe.top = recipe.all = {1e-5, 4, 5};
  // Validation never improves, so each phase halves its rate after two of its four epochs.
  fall = 0;
  // The compact network drops nothing, and masks must reach a replayed step too.
  recipe.dropout = true;
  std::ranges::find(job.untuned.graph, "dropout", &Node::name)->operation = op::Dropout{0.2};
  const RunHistory plain = train("plain").history;
  device = Device::auto_;
  gpu = {.resident = true, .graphs = true};
  const RunHistory fast = train("fast").history;

  const double tolerance = resolve_device(device) == Device::cpu ? 1e-9 : 2e-3;
  for (std::size_t phase = 0; phase < 3; ++phase) {
    const std::vector<EpochRecord>& expected = plain.phases.at(phase).epochs;
    REQUIRE(expected.back().step == 20);
    REQUIRE(expected.back().learning_rate == expected.front().learning_rate / 2);
    for (std::size_t epoch = 1; epoch < expected.size(); ++epoch) {
      CHECK_THAT(*fast.phases.at(phase).epochs.at(epoch).train_loss,
                 Catch::Matchers::WithinRel(*expected[epoch].train_loss, tolerance));
    }
  }
}

}  // namespace
}  // namespace clinicface
