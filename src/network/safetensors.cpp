#include "clinicface/network/safetensors.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <Eigen/Core>

#include "clinicface/core/files.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/json.h"

namespace clinicface {
namespace {

constexpr const char* checksum_key = "clinicface.checksum";
constexpr std::size_t max_header_bytes = 4 << 20;

template <typename Stored>
std::vector<float> decode_as(std::string_view bytes) {
  std::vector<float> values(bytes.size() / sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) {
    Stored value;
    std::memcpy(static_cast<void*>(&value), bytes.data() + i * sizeof value, sizeof value);
    values[i] = static_cast<float>(value);
  }
  return values;
}

std::string checksum(const Weights& weights, const std::map<std::string, std::string>& metadata) {
  Fingerprint digest;
  for (const auto& [key, value] : metadata) digest.add(key).add(value);
  return digest.add(fingerprint_of(weights)).hex();
}

[[noreturn]] void refuse(const fs::path& path, std::string_view fault) {
  throw InputError("{} is damaged or is no safetensors file: {}. Restore it from a good copy.", path.string(),
                   fault);
}

/// A list of counts. A plain conversion would let -1 and 2.5 through.
Shape counts_in(const Json& list, const fs::path& path) {
  const auto is_count = [](const Json& value) {
    return value.is_number_unsigned() && value.get<std::int64_t>() >= 0;
  };
  if (!std::all_of(list.begin(), list.end(), is_count))
    refuse(path, "a size in its header is not a whole number");
  return list.get<Shape>();
}

bool fits_shape(const Tensor& tensor) {
  // A double cannot wrap around to the right count.
  double count = 1;
  for (const std::int64_t side : tensor.shape) count *= static_cast<double>(side);
  return count == static_cast<double>(tensor.values.size());
}

TensorFile read_tensors(const fs::path& path, const Json& header, std::string_view data) {
  const std::map<std::string, FloatFormat> formats{
      {"F32", FloatFormat::float32}, {"F16", FloatFormat::float16}, {"BF16", FloatFormat::bfloat16}};
  TensorFile file;
  std::size_t bytes_read = 0;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(file.metadata);
      continue;
    }
    const auto format = formats.find(entry.at("dtype"));
    if (format == formats.end()) continue;
    const Shape offsets = counts_in(entry.at("data_offsets"), path);
    if (offsets.size() != 2) refuse(path, std::format("the tensor {} has no start and end", name));
    const auto begin = static_cast<std::size_t>(offsets[0]);
    const auto end = static_cast<std::size_t>(offsets[1]);
    // Counting the bytes refuses overlapping tensors, which could fill the memory from a small file.
    bytes_read += end - begin;
    if (begin > end || end > data.size() || bytes_read > data.size()) {
      refuse(path, std::format("the tensor {} lies outside it", name));
    }
    Tensor tensor{counts_in(entry.at("shape"), path),
                  decode_floats(data.substr(begin, end - begin), format->second)};
    if (!fits_shape(tensor)) refuse(path, std::format("the tensor {} does not fit its shape", name));
    file.weights[name] = std::move(tensor);
  }
  return file;
}

}  // namespace

std::vector<float> decode_floats(std::string_view bytes, FloatFormat format) {
  if (format == FloatFormat::float32) return decode_as<float>(bytes);
  return format == FloatFormat::float16 ? decode_as<Eigen::half>(bytes) : decode_as<Eigen::bfloat16>(bytes);
}

TensorFile read_safetensors(const fs::path& path) {
  const MappedFile mapped(path);
  std::string_view bytes = mapped.bytes();
  std::uint64_t header_bytes = 0;
  if (bytes.size() < sizeof header_bytes) refuse(path, "it is cut off");
  std::memcpy(&header_bytes, bytes.data(), sizeof header_bytes);
  bytes.remove_prefix(sizeof header_bytes);
  if (header_bytes > std::min(bytes.size(), max_header_bytes))
    refuse(path, "its header has no possible length");

  TensorFile file;
  try {
    const Json header = parse_json(bytes.substr(0, header_bytes), "the header of " + path.string());
    if (!header.is_object()) refuse(path, "its header does not describe tensors");
    file = read_tensors(path, header, bytes.substr(header_bytes));
  } catch (const Json::exception&) {
    refuse(path, "its header does not describe tensors");
  }
  const auto stated = file.metadata.extract(checksum_key);
  if (stated && stated.mapped() != checksum(file.weights, file.metadata))
    refuse(path, "its checksum is wrong");
  file.has_checksum = !stated.empty();
  return file;
}

void write_safetensors(const fs::path& path, const Weights& weights,
                       std::map<std::string, std::string> metadata) {
  const std::string digest = checksum(weights, metadata);
  metadata[checksum_key] = digest;
  Json header{{"__metadata__", metadata}};
  std::size_t offset = 0;
  for (const auto& [name, tensor] : weights) {
    const std::size_t end = offset + bytes_of(tensor.values).size();
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');

  AtomicFile file(path);
  file.write(bytes_of(std::array<std::uint64_t, 1>{text.size()}));
  file.write(text);
  for (const auto& [name, tensor] : weights) file.write(bytes_of(tensor.values));
  file.commit();
}

std::string fingerprint_of(const Weights& weights) {
  Fingerprint digest;
  for (const auto& [name, tensor] : weights)
    digest.add(name).add(bytes_of(tensor.shape)).add(bytes_of(tensor.values));
  return digest.hex();
}

Network assemble_network(Graph graph, Weights weights, std::string_view source) {
  Network network{.graph = std::move(graph)};
  for (const Node& node : network.graph) {
    for (const auto& [name, shape] : tensor_shapes(network.graph, node)) {
      auto entry = weights.extract(name);
      if (!entry) throw InputError("{} lacks the tensor {}. It belongs to another network.", source, name);
      if (entry.mapped().shape != shape) {
        throw InputError(
            "{}: the tensor {} has shape {}, and the network needs {}. It belongs to another network.",
            source, name, Json(entry.mapped().shape).dump(), Json(shape).dump());
      }
      if (!std::ranges::all_of(entry.mapped().values, [](float value) { return std::isfinite(value); })) {
        throw InputError("{}: the tensor {} is not finite. Restore the file from a good copy.", source, name);
      }
      network.weights.insert(std::move(entry));
    }
  }
  return network;
}

}  // namespace clinicface
