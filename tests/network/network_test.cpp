#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "clinicface/core/files.h"
#include "clinicface/network/architectures.h"
#include "clinicface/network/passes.h"
#include "clinicface/network/safetensors.h"
#include "support/files.h"
#include "support/formats.h"

namespace clinicface {
namespace {

using Catch::Matchers::ContainsSubstring;

Network compact_network() {
  Network network{with_head(backbone_graph(Backbone::compact))};
  initialise_missing_weights(network, 1);
  return network;
}

TEST_CASE("FaceNet has its published size") {
  const Graph graph = backbone_graph(Backbone::facenet);
  CHECK(std::ranges::count_if(
            graph, [](const Node& node) { return std::holds_alternative<op::Conv>(node.operation); }) == 132);
  std::size_t parameters = 0;
  for (const Node& node : graph) {
    for (const auto& [name, shape] : tensor_shapes(graph, node)) {
      if (name.find("running") == std::string::npos) parameters += element_count(shape);
    }
  }
  CHECK(parameters == 23'482'624);
  CHECK(graph[find_cut(graph, "mixed_7a") - 1].shape == Shape{896, 8, 8});
  CHECK(with_head(graph).back().shape == Shape{128});
}

TEST_CASE("A graph is cut only between blocks") {
  const Graph graph = backbone_graph(Backbone::facenet);
  CHECK_THROWS_WITH(find_cut(graph, "mixed_7a.branch1"), ContainsSubstring("inside a block"));
  CHECK_THROWS_WITH(find_cut(graph, "mixed_8"), ContainsSubstring("no layer"));
}

TEST_CASE("Batch norm folds into the layer before it") {
  Network network{{{"in", op::Input{}, {}, {1}}}};
  add_node(network.graph, "layer", op::Linear{1}, {0});
  add_node(network.graph, "norm", op::BatchNorm{1}, {1});
  network.weights = {{"layer.weight", {{1, 1}, {3}}},   {"layer.bias", {{1}, {1}}},
                     {"norm.weight", {{1}, {4}}},       {"norm.bias", {{1}, {7}}},
                     {"norm.running_mean", {{1}, {5}}}, {"norm.running_var", {{1}, {3}}}};
  // 4 * (3x + 1 - 5) / sqrt(3 + 1) + 7 = 6x - 1
  CHECK(fold_for_inference(network).weights ==
        Weights{{"layer.weight", {{1, 1}, {6}}}, {"layer.bias", {{1}, {-1}}}});
}

TEST_CASE("A missing or misshapen tensor is named") {
  Network network = compact_network();
  network.weights["stem.bn.bias"].shape = {16, 2};
  CHECK_THROWS_WITH(assemble_network(network.graph, network.weights, "file"),
                    ContainsSubstring("stem.bn.bias has shape [16,2]"));
  network.weights.erase("stem.conv.weight");
  CHECK_THROWS_WITH(assemble_network(network.graph, network.weights, "file"),
                    ContainsSubstring("lacks the tensor stem.conv.weight"));
}

TEST_CASE("Safetensors read back exactly, and damage never passes for good") {
  const test::ScratchFolder folder;
  const Weights weights{{"a", {{2, 2}, {1, -2, 3.5F, 4}}}, {"scalar", {{}, {9}}}};
  write_safetensors(folder / "good", weights, {{"note", "text"}});
  const TensorFile good = read_safetensors(folder / "good");
  CHECK(good.weights == weights);
  CHECK(good.metadata.at("note") == "text");

  const std::string bytes = read_file(folder / "good");
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    std::string flipped = bytes;
    flipped[at] ^= 1;
    for (const std::string& damaged : {flipped, bytes.substr(0, at)}) {
      bool passes = false;
      try {
        passes = read_safetensors(folder.write("bad", damaged)).has_checksum;
      } catch (const InputError&) {
        passes = false;
      }
      CHECK_FALSE(passes);
    }
  }
}

TEST_CASE("A shape that only wraps around to its tensor's size is refused") {
  const test::ScratchFolder folder;
  const auto read = [&folder](std::string_view shape) {
    const std::string header =
        std::format(R"({{"a":{{"dtype":"F32","shape":{},"data_offsets":[0,4]}}}})", shape);
    return read_safetensors(folder.write("file", test::safetensors_file(header, "1234")));
  };
  CHECK(read("[1,1]").weights.at("a").shape == Shape{1, 1});
  for (const char* shape : {"[-1,-1]", "[1.5]", "[1e300]", "[9223372036854775807,9223372036854775807]", "1"})
    CHECK_THROWS_AS(read(shape), InputError);
}

}  // namespace
}  // namespace clinicface
