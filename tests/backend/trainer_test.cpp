#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "clinicface/network/safetensors.h"
#include "small_job.h"

namespace clinicface {
namespace {

TEST_CASE_METHOD(SmallJob, "Frozen tensors and statistics stay bit for bit, and the others move") {
  const int phases = GENERATE(1, 2, 3);
  if (phases < 3) recipe.all.learning_rate = 0;
  if (phases < 2) recipe.top.learning_rate = 0;
  const Weights trained = train("run").network.weights;
  for (const auto& [name, tensor] : job.untuned.weights) {
    const bool in_trunk =
        name.starts_with("stem") || name.starts_with("stage_1") || name.starts_with("stage_2");
    INFO(name);
    CHECK((trained.at(name) == tensor) == (phases < (in_trunk ? 3 : 2)));
  }
}

TEST_CASE_METHOD(SmallJob, "A run that is stopped again and again ends with the weights of an unbroken one") {
  SECTION("drawn triplets") { recipe.batch.sampling = Sampling::triplets; }
  SECTION("centres and fixed statistics") {
    recipe.loss.kind = LossKind::cosface;
    recipe.batch_statistics = false;
  }
  const std::string unbroken = fingerprint_of(train("unbroken").network.weights);
  int stops = 0;
  for (std::string resumed; resumed.empty();) {
    job.stop_requested = [asked = 0]() mutable { return ++asked > 3; };
    try {
      resumed = fingerprint_of(train("stopped").network.weights);
      CHECK(resumed == unbroken);
    } catch (const Interrupted&) {
      REQUIRE(++stops < 20);
    }
  }
  CHECK(stops >= 3);
}

TEST_CASE_METHOD(SmallJob, "Every loss falls on the photos that it trains on") {
  recipe.loss.kind = GENERATE(LossKind::cosine_triplet, LossKind::angle_triplet, LossKind::arcface,
                              LossKind::cosface, LossKind::sphereface);
  recipe.batch = {.patients = 16, .views = 1};
  recipe.head = {1e-3, 20};
  recipe.top.learning_rate = recipe.all.learning_rate = 0;
  const std::vector<EpochRecord> epochs = train("run").history.phases[0].epochs;
  CHECK(*epochs.back().train_loss < 0.9 * *epochs[1].train_loss);
}

TEST_CASE_METHOD(SmallJob, "The disk space that is asked for covers what a run writes") {
  job.seconds_between_checkpoints = 0;
  job.recipe = resolved(recipe);
  job.run_folder = folder / "run";
  const std::size_t needed = disk_bytes_needed(job);
  train("run");
  std::size_t written = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path()))
    written += entry.is_regular_file() ? entry.file_size() : 0;
  CHECK(written < needed);
  CHECK(written > needed / 2);
  CHECK(disk_bytes_needed(job) < needed / 2);
}

TEST_CASE_METHOD(SmallJob, "Patients with one photo each are refused") {
  for (std::size_t row = 0; row < job.train.size(); ++row) job.train.labels[row] = static_cast<int>(row);
  CHECK_THROWS_WITH(train("run"),
                    Catch::Matchers::ContainsSubstring("the train split cannot form a triplet"));
}

}  // namespace
}  // namespace clinicface
