#pragma once

#include <optional>
#include <string_view>

#include "clinicface/release/manifest.h"
#include "clinicface/stages/workspace.h"

namespace clinicface {

/// Empty when the folder holds no bundle, or only a damaged one.
std::optional<Manifest> present_manifest(const fs::path& folder);

/// Notes the hashes of a bundle's ONNX files in the folder of its run, if the workspace has that.
void record_export(const Workspace& workspace, const Manifest& manifest);

/// The folder of the run that an ONNX file was exported from, and so the record of whom it trained on.
/// The workspace knows its own exports by their bytes, wherever they lie and whatever they are called.
/// Another workspace's are known while they lie in its release folder.
std::optional<fs::path> exporting_run(const Workspace& workspace, const fs::path& file,
                                      std::string_view bytes);

}  // namespace clinicface
