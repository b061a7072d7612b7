#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "clinicface/stages/evaluate.h"
#include "clinicface/stages/export.h"
#include "clinicface/stages/gallery_options.h"
#include "clinicface/stages/prepare.h"
#include "clinicface/stages/split.h"
#include "clinicface/stages/train.h"

namespace clinicface {

/// The options of every stage, as `--config` and `--set` see them. The structs hold the defaults.
struct Config {
  /// Behind every random choice.
  std::uint64_t seed = 0;
  PrepareOptions prepare;
  SplitOptions split;
  TrainOptions train;
  EvaluateOptions evaluate;
  ExportOptions release;
  OnnxInput onnx_input;
  GalleryOptions gallery;
};
CLINICFACE_JSON(Config, seed, prepare, split, train, evaluate, release, onnx_input, gallery)

/// `base` with `changes`, a JSON object of settings, laid over it. `source` names them in errors.
Config with_settings(const Config& base, const Json& changes, std::string_view source);

/// The settings of a file in configs/, such as "published", which the program carries within it.
/// Empty for any other name.
std::optional<Json> builtin_settings(std::string_view name);
/// The defaults with those settings laid over them.
Config builtin_config(std::string_view name);

}  // namespace clinicface
