#include "clinicface/backend/inference.h"

#include <algorithm>
#include <cmath>

#include <catch2/catch_test_macros.hpp>

#include "clinicface/backend/torchscript.h"
#include "clinicface/core/csv.h"
#include "clinicface/core/files.h"
#include "clinicface/core/random.h"
#include "clinicface/network/passes.h"
#include "clinicface/network/safetensors.h"
#include "clinicface/training/head_start.h"
#include "clinicface/training/options.h"
#include "support/files.h"

namespace clinicface {
namespace {

/// The three images behind facenet-reference-outputs.csv.
std::vector<Crop> pattern_crops() {
  std::vector<Crop> crops(3);
  for (std::size_t k = 1; k <= crops.size(); ++k) {
    for (std::size_t at = 0; at < crop_bytes; ++at) {
      crops[k - 1][at] = (k * (at / 3 % crop_side) + 2 * (at / 3 / crop_side) + 40 * (at % 3) * k) % 256;
    }
  }
  return crops;
}

const std::vector<Crop> crops = pattern_crops();
const std::vector<CropView> views(crops.begin(), crops.end());

float largest_difference(std::span<const float> a, std::span<const float> b) {
  REQUIRE(a.size() == b.size());
  float largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(std::abs(a[i] - b[i]), largest);
  return largest;
}

TEST_CASE("The backbone gives facenet-pytorch's outputs, in ATen and as TorchScript") {
  const Network network = assemble_network(
      backbone_graph(Backbone::facenet),
      read_safetensors(test::real_data("models/facenet-vggface2-fp16.safetensors")).weights, "FaceNet");
  std::vector<float> expected;
  for (const auto& row : read_csv(test::real_data("models/facenet-reference-outputs.csv")).rows) {
    for (const std::string& cell : std::span(row).subspan(1)) expected.push_back(std::stof(cell));
  }
  const test::ScratchFolder folder;
  write_torchscript(network, folder / "model.pt");
  CHECK(largest_difference(torch_runner(network, Device::cpu, 2)(views).values, expected) < 1e-4);
  CHECK(largest_difference(load_torchscript(folder / "model.pt", 2)(views).values, expected) < 1e-4);
}

TEST_CASE("An embedding depends neither on its batch nor on the form of the network") {
  Network network{with_head(backbone_graph(Backbone::compact))};
  initialise_missing_weights(network, 3);
  const Embeddings together = torch_runner(network, Device::cpu, 2)(views);
  CHECK(largest_difference(together[0], together[2]) > 0.01);
  CHECK(largest_difference(torch_runner(network, Device::cpu, 2)(std::span(views).last(1))[0], together[2]) <
        1e-5);
  CHECK(largest_difference(torch_runner(fold_for_inference(network), Device::cpu, 2)(views).values,
                           together.values) < 1e-5);
  const test::ScratchFolder folder;
  write_torchscript(network, folder / "model.pt");
  CHECK(largest_difference(load_torchscript(folder / "model.pt", 2)(views).values, together.values) < 1e-5);
}

TEST_CASE("The closed-form head removes what varies within a patient, and its projection keeps scores") {
  // Eight directions tell patients apart, and a ninth, three times as strong as all of them, is lighting.
  Random random(1, "test");
  Embeddings outputs;
  std::vector<int> labels;
  for (int patient = 0; patient < 40; ++patient) {
    std::vector<float> row(512);
    for (float& value : std::span(row).first(8)) value = static_cast<float>(random.normal(0, 0.1));
    for (const float lighting : {-1.0F, 1.0F}) {
      row[8] = lighting;
      outputs.push_back(row);
      labels.push_back(patient);
    }
  }
  const Inputs inputs{Inputs::Type::float32, [&outputs](Example example, std::span<char> out) {
                        bytes_of(outputs[example.row]).copy(out.data(), out.size());
                      }};
  const auto own_score = [&](const Weights& weights) {
    const Network head{with_head({{"outputs", op::Input{}, {}, {512}}}), weights};
    const Embeddings embeddings = run_network(head, inputs, plain_examples(0, 2), Device::cpu, 2);
    return score({unit_length(embeddings[0]), 1}, embeddings[1]);
  };
  const HeadFit fit(outputs, labels);
  const float before = score({unit_length(outputs[0]), 1}, unit_length(outputs[1]));
  CHECK(before < -0.5);
  CHECK(std::abs(own_score(fit.projection(0)) - before) < 1e-4);
  CHECK(own_score(fit.whitening({}, 0)) > 0.8);
}

}  // namespace
}  // namespace clinicface
