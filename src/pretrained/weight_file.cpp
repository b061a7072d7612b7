#include "clinicface/pretrained/weight_file.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "clinicface/core/build.h"
#include "clinicface/core/error.h"
#include "clinicface/core/files.h"
#include "clinicface/network/safetensors.h"
#include "pickle.h"
#include "torch_zip.h"

namespace clinicface {
namespace {

using Kind = PickleValue::Kind;

struct StorageType {
  std::size_t value_bytes;
  /// Empty for the integers that count a batch norm's steps.
  std::optional<FloatFormat> format;
};

/// A tensor as a window on a storage.
struct TensorView {
  std::string_view storage;
  StorageType type;
  std::int64_t offset;
  Shape shape;
  Shape strides;
};

using TensorViews = std::map<std::string, TensorView>;

StorageType storage_type(std::string_view name) {
  if (name == "torch\nFloatStorage") return {4, FloatFormat::float32};
  if (name == "torch\nHalfStorage") return {2, FloatFormat::float16};
  if (name == "torch\nBFloat16Storage") return {2, FloatFormat::bfloat16};
  if (name == "torch\nLongStorage") return {8, std::nullopt};
  throw PickleError("it holds a tensor that is not float32, float16, bfloat16 or int64");
}

Shape integers(const PickleValue& sequence) {
  constexpr std::size_t max_dimensions = 8;
  if (sequence.items.size() > max_dimensions) throw PickleError("a tensor has too many dimensions");
  Shape values;
  for (std::size_t i = 0; i < sequence.items.size(); ++i)
    values.push_back(sequence.item(i, Kind::integer).integer);
  return values;
}

TensorViews tensor_views(const PickleValue& dictionary) {
  constexpr std::size_t max_name_bytes = 1000;
  if (dictionary.kind != Kind::dictionary) throw PickleError("it is not a dictionary of tensors");
  TensorViews views;
  for (std::size_t i = 0; i < dictionary.items.size(); i += 2) {
    const PickleValue* call = &dictionary.item(i + 1, Kind::call);
    if (call->text.ends_with("_rebuild_parameter")) call = &call->item(0, Kind::call);
    const PickleValue& storage = call->item(0, Kind::persistent).item(0, Kind::sequence);
    views[std::string(dictionary.item(i, Kind::text).text.substr(0, max_name_bytes))] = {
        storage.item(2, Kind::text).text.substr(0, max_name_bytes),
        storage_type(storage.item(1, Kind::global).text), call->item(1, Kind::integer).integer,
        integers(call->item(2, Kind::sequence)), integers(call->item(3, Kind::sequence))};
  }
  return views;
}

/// Sizes that a file claims are worked out in doubles, which cannot wrap around.
double value_count(const TensorView& view) {
  double count = 1;
  for (const std::int64_t side : view.shape) count *= static_cast<double>(side);
  return count;
}

void require_allowed_size(double unpacked_bytes, std::size_t file_bytes) {
  // Weights hardly compress, and few tensors share a storage.
  constexpr double max_growth = 200;
  if (unpacked_bytes <= std::min<double>(max_weight_bytes, max_growth * static_cast<double>(file_bytes)))
    return;
  throw PickleError(std::format("it unpacks to more than the limit of {} bytes or {} times its size",
                                max_weight_bytes, max_growth));
}

/// Copies a tensor out of its storage, into row-major order.
Tensor gather(const TensorView& view, std::string_view storage) {
  auto last = static_cast<double>(view.offset);
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis)
    last += static_cast<double>(view.shape[axis] - 1) * static_cast<double>(view.strides[axis]);
  const std::size_t width = view.type.value_bytes;
  if ((last + 1) * static_cast<double>(width) > static_cast<double>(storage.size()))
    throw PickleError("a tensor lies outside its storage");
  std::string bytes(element_count(view.shape) * width, '\0');
  for (std::size_t i = 0; i * width < bytes.size(); ++i) {
    std::size_t position = view.offset;
    for (std::size_t axis = view.shape.size(), rest = i; axis-- > 0; rest /= view.shape[axis]) {
      position += rest % view.shape[axis] * view.strides[axis];
    }
    storage.copy(bytes.data() + i * width, width, position * width);
  }
  return {view.shape, decode_floats(bytes, *view.type.format)};
}

bool is_well_formed(const TensorView& view) {
  return view.offset >= 0 && view.shape.size() == view.strides.size() &&
         std::ranges::all_of(view.shape, [](std::int64_t side) { return side > 0; }) &&
         std::ranges::all_of(view.strides, [](std::int64_t stride) { return stride >= 0; });
}

Weights gather_all(TensorViews views, std::size_t file_bytes,
                   const std::function<std::string_view(std::string_view)>& storage) {
  std::erase_if(views, [](const auto& entry) { return !entry.second.type.format; });
  double values = 0;
  for (const auto& [name, view] : views) {
    if (!is_well_formed(view)) throw PickleError("a tensor has an impossible shape");
    values += value_count(view);
  }
  require_allowed_size(values * sizeof(float), file_bytes);
  Weights weights;
  for (const auto& [name, view] : views) weights[name] = gather(view, storage(view.storage));
  return weights;
}

/// Five pickles (a magic number, a version, facts of the system, the dictionary and the storages' keys),
/// then each storage as a count and its values.
Weights read_pickle_sequence(std::string_view bytes) {
  PickleReader reader(bytes);
  for (int skipped = 0; skipped < 3; ++skipped) reader.next();
  const TensorViews views = tensor_views(reader.next());
  std::map<std::string_view, std::size_t> value_bytes;
  for (const auto& [name, view] : views) value_bytes[view.storage] = view.type.value_bytes;
  std::map<std::string_view, std::string_view> storages;
  for (const PickleValue* key : reader.next().items) {
    storages[key->text] = reader.take(reader.take_number(8) * value_bytes[key->text]);
  }
  return gather_all(views, bytes.size(), [&storages](std::string_view key) { return storages[key]; });
}

}  // namespace

Weights read_weight_file(const fs::path& path) {
  if (path.extension() == ".safetensors") return read_safetensors(path).weights;
  const MappedFile file(path);
  try {
    if (!file.bytes().starts_with("PK")) return read_pickle_sequence(file.bytes());
    if constexpr (is_trainer_build) {
      throw InputError("{} is a zip, which the trainer build cannot read. Give a safetensors file.",
                       path.string());
    } else {
      TorchZip archive(path);
      require_allowed_size(archive.unpacked_bytes(), file.bytes().size());
      PickleReader reader(archive.pickle());
      return gather_all(tensor_views(reader.next()), file.bytes().size(),
                        [&archive](std::string_view key) { return archive.storage(key); });
    }
  } catch (const PickleError& error) {
    throw InputError(
        "cannot read the weights in {}: {}. Give a file from torch.save(model.state_dict(), path), "
        "or a safetensors file.",
        path.string(), error.what());
  }
}

}  // namespace clinicface
