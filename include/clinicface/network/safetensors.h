#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "clinicface/network/graph.h"

namespace clinicface {

/// The contents of a safetensors file. Tensors of integers, which are only counters here, are left out.
struct TensorFile {
  Weights weights;
  std::map<std::string, std::string> metadata;
  /// The file had a checksum, and it was right.
  bool has_checksum = false;
};

/// Reads float32, float16 and bfloat16 tensors. Checks every size, and the checksum of a file that has one.
TensorFile read_safetensors(const std::filesystem::path& path);

/// Writes float32 tensors atomically, with a checksum of the tensors and the metadata.
void write_safetensors(const std::filesystem::path& path, const Weights& weights,
                       std::map<std::string, std::string> metadata = {});

/// A digest of names, shapes and values.
std::string fingerprint_of(const Weights& weights);

/// The network with just the tensors that the graph needs. Throws an InputError that names `source`
/// and any tensor that is missing, misshapen or not finite.
Network assemble_network(Graph graph, Weights weights, std::string_view source);

enum class FloatFormat { float32, float16, bfloat16 };

/// Converts little-endian floating-point values.
std::vector<float> decode_floats(std::string_view bytes, FloatFormat format);

}  // namespace clinicface
