#include "clinicface/release/onnx_model.h"

#include <mutex>

#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include "clinicface/core/parallel.h"
#include "clinicface/core/settings.h"
#include "clinicface/core/text.h"
#include "clinicface/network/graph.h"
#include "image_tensor.h"

namespace clinicface {
namespace {

/// Enough to share the cost of reading each layer's weights, and few enough for the maps to stay in cache.
constexpr std::size_t most_crops_a_call = 8;
/// A short job is cut finer, so that it still reaches every core.
constexpr std::size_t least_calls = 8;
constexpr int max_side = 1024;
constexpr std::int64_t max_fixed_batch = 256;

Ort::Session open_session(std::string_view bytes, std::string_view source) {
  static const Ort::Env environment =
      std::move(Ort::Env(ORT_LOGGING_LEVEL_FATAL, "clinicface").DisableTelemetryEvents());
  Ort::SessionOptions options;
  // Each core makes calls of its own, which beats sharing out every small layer and needs no idle pool.
  options.SetIntraOpNumThreads(1);
  // An x86 processor without VNNI otherwise lets sums of 8-bit products saturate.
  options.AddConfigEntry("session.x64quantprecision", "1");
  try {
    return {environment, bytes.data(), bytes.size(), options};
  } catch (const Ort::Exception& error) {
    throw InputError(
        "{} is not an ONNX model that can be run here: {}\nGive a whole .onnx file that holds its weights.",
        source, trimmed(error.what()));
  }
}

Shape image_shape(const OnnxInput& input, std::int64_t batch) {
  return input.layout == Layout::nhwc ? Shape{batch, input.side, input.side, 3}
                                      : Shape{batch, 3, input.side, input.side};
}

std::string shape_text(const Shape& shape) {
  std::vector<std::string> sizes;
  for (const std::int64_t size : shape) sizes.push_back(size < 0 ? "N" : std::to_string(size));
  return '[' + joined(sizes) + ']';
}

bool holds_floats(const Ort::TypeInfo& type) {
  return type.GetONNXType() == ONNX_TYPE_TENSOR &&
         type.GetTensorTypeAndShapeInfo().GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
}

/// The one batch size that the model takes, or 0 for any. Throws when it cannot take these images.
std::size_t checked_batch(const Ort::Session& session, const OnnxInput& input, std::string_view source) {
  if (session.GetInputCount() != 1 || session.GetOutputCount() == 0 ||
      !holds_floats(session.GetInputTypeInfo(0)) || !holds_floats(session.GetOutputTypeInfo(0))) {
    throw InputError("{} is no embedder: it must take one float32 input, the images, and return float32.",
                     source);
  }
  const Shape wanted = session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape();
  const Shape given = image_shape(input, -1);
  const auto fits = [](std::int64_t want, std::int64_t give) { return want < 0 || give < 0 || want == give; };
  if (!std::ranges::equal(wanted, given, fits) || wanted[0] > max_fixed_batch) {
    throw InputError(
        "{} takes {}, but the onnx_input settings describe {}.\nSet onnx_input.side and onnx_input.layout "
        "(nhwc or nchw) to fit, and onnx_input.channels, onnx_input.offset and onnx_input.scale as the "
        "model's makers say.",
        source, shape_text(wanted), shape_text(given));
  }
  return static_cast<std::size_t>(std::max<std::int64_t>(wanted[0], 0));
}

}  // namespace

struct OnnxModel::State {
  Ort::Session session;
  OnnxInput input;
  std::string source;
  int threads = 1;
  std::size_t fixed_batch = 0;

  /// The output for a batch of `count` images, of which the first are `crops` and the rest blank.
  Ort::Value call(std::span<const CropView> crops, std::size_t count, std::vector<float>& pixels) {
    const Shape shape = image_shape(input, static_cast<std::int64_t>(count));
    pixels.resize(element_count(shape));
    const std::size_t each = pixels.size() / count;
    for (std::size_t i = 0; i < crops.size(); ++i) {
      fill_image(crops[i], input, std::span(pixels).subspan(i * each, each));
    }
    const Ort::Value images =
        Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault),
                                 pixels.data(), pixels.size(), shape.data(), shape.size());
    const std::string input_name = session.GetInputNames().front();
    const std::string output_name = session.GetOutputNames().front();
    const std::array names{input_name.c_str(), output_name.c_str()};
    try {
      return std::move(session.Run({}, &names[0], &images, 1, &names[1], 1).front());
    } catch (const Ort::Exception& error) {
      throw InputError("{} failed on images of shape {}: {}\nCheck the onnx_input settings.", source,
                       shape_text(shape), trimmed(error.what()));
    }
  }
};

OnnxModel::OnnxModel(std::string_view bytes, int threads, const OnnxInput& input, std::string_view source) {
  require_setting(input.side >= 1 && input.side <= max_side, "onnx_input.side", input.side,
                  std::format("from 1 to {}", max_side));
  require_setting(input.scale != 0, "onnx_input.scale", input.scale, "other than 0");
  state_ =
      std::make_shared<State>(open_session(bytes, source), input, std::string(source), std::max(threads, 1));
  state_->fixed_batch = checked_batch(state_->session, input, source);
}

Embeddings OnnxModel::run(std::span<const CropView> crops) const {
  const std::size_t batch = state_->fixed_batch > 0
                                ? state_->fixed_batch
                                : std::clamp<std::size_t>(crops.size() / least_calls, 1, most_crops_a_call);
  std::vector<std::vector<float>> pixels(state_->threads);
  Embeddings rows;
  std::once_flag sized;
  parallel_for((crops.size() + batch - 1) / batch, state_->threads, [&](std::size_t index, int worker) {
    const auto part = crops.subspan(index * batch, std::min(batch, crops.size() - index * batch));
    const std::size_t count = std::max(part.size(), state_->fixed_batch);
    const Ort::Value output = state_->call(part, count, pixels[worker]);
    const std::size_t values = output.GetTensorTypeAndShapeInfo().GetElementCount();
    std::call_once(sized,
                   [&] { rows = {values / count, std::vector<float>(values / count * crops.size())}; });
    if (values == 0 || values != rows.width * count) {
      throw InputError("{} is no embedder: it does not return one row for each image.", state_->source);
    }
    std::copy_n(output.GetTensorData<float>(), part.size() * rows.width, rows[index * batch].data());
  });
  return rows;
}

Embeddings OnnxModel::embed(std::span<const CropView> crops) const {
  Embeddings rows = run(crops);
  for (std::size_t row = 0; row < rows.size(); ++row)
    std::ranges::copy(unit_length(rows[row]), rows[row].begin());
  return rows;
}

}  // namespace clinicface
