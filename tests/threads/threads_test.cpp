// Each threaded part, on several threads and on one. The preset `tsan` runs these under ThreadSanitizer.
#include <catch2/catch_test_macros.hpp>

#include "clinicface/evaluation/evaluation.h"
#include "clinicface/intake/register.h"
#include "clinicface/synthetic/photos.h"
#include "clinicface/vision/image.h"
#include "stages/crop_cache.h"
#include "support/embeddings.h"
#include "support/files.h"
#include "support/zip.h"

namespace clinicface::test {
namespace {

constexpr int many = 4;

TEST_CASE("an evaluation is the same on any number of threads") {
  // Enough patients for two stripes of scores, and two columns of groups.
  EmbeddingTable table = simulated_table({.validation_patients = 100, .test_patients = 200, .visits = 2});
  table.samples.group_names.emplace_back("band");
  for (Sample& sample : table.samples.rows) sample.groups.emplace_back(1, sample.patient.back());
  CHECK(Json(evaluate_table(table, {}, many).metrics) == Json(evaluate_table(table, {}, 1).metrics));
}

TEST_CASE("a drawn dataset is the same on any number of threads") {
  const Clinic clinic = plan_clinic({.patients = 4});
  const Dataset together = draw_dataset(clinic, many);
  CHECK(together.crops.size() > many);
  CHECK(together.crop_hashes == draw_dataset(clinic, 1).crop_hashes);
}

/// The hash of each job's crop, through a new workspace.
std::vector<std::uint64_t> crop_hashes(std::span<const CropJob> jobs, int threads, std::size_t distinct) {
  const ScratchFolder folder;
  const Workspace workspace = Workspace::create(folder / "work");
  CropStore store(folder / "crops");
  const CropOutcomes result =
      crop_through_store(jobs, {}, Withdrawals(folder / "none"), workspace, store, {.threads = threads});
  CHECK(result.decoded == distinct);
  CHECK(store.size() == distinct);
  std::vector<std::uint64_t> hashes;
  for (const CropOutcome& outcome : result.outcomes) {
    REQUIRE(!outcome.rejection);
    hashes.push_back(store.find(outcome.key)->crop_hash);
  }
  return hashes;
}

TEST_CASE("photos from one zip are each cropped once, and alike, on any number of threads") {
  const DrawnPhoto photo = draw_photo(plan_clinic({.patients = 2, .bad_photo_share = 0}), 0, {120, 160});
  const ScratchFolder folder;
  const fs::path zip = write_zip(
      folder / "photos.zip", {{"a/1.jpg", encode_jpeg(photo.view())}, {"b/1.png", encode_png(photo.view())}});
  const std::vector<RegisterRow> rows = read_register(std::vector{zip}, {}).rows;
  // More than a pack holds, so that one thread writes while the others add. Each job comes twice.
  constexpr std::size_t distinct = 280;
  std::vector<CropJob> jobs;
  Landmarks landmarks = photo.landmarks;
  for (std::size_t i = 0; i < distinct; ++i) {
    landmarks[2].x += 0.01;
    jobs.insert(jobs.end(), 2, {rows.at(i % 2).file, {landmarks}});
  }
  CHECK(crop_hashes(jobs, many, distinct) == crop_hashes(jobs, 1, distinct));
}

}  // namespace
}  // namespace clinicface::test
