#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "clinicface/stages/runtime.h"
#include "clinicface/vision/face_cropper.h"

namespace clinicface {

/// A cropper for each of the runtime's threads. YuNet is found or fetched once, when a photo first needs it.
std::vector<FaceCropper> make_croppers(const FaceOptions& options, const Runtime& runtime);

/// One result for each file, in order, with progress shown. A file that cannot be read is a rejection.
/// A result takes 77 kB, so give a large set in parts.
std::vector<CropResult> crop_photos(std::span<const std::filesystem::path> files, const FaceOptions& options,
                                    const Runtime& runtime);

}  // namespace clinicface
