#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "clinicface/core/embeddings.h"
#include "clinicface/portable/clinicface.h"

namespace clinicface {

/// An aligned face: 160x160, RGB, row after row.
using Crop = std::array<std::uint8_t, crop_bytes>;
using CropView = std::span<const std::uint8_t, crop_bytes>;

inline RgbView view_of(CropView crop) { return {crop.data(), crop_side, crop_side, crop_bytes / crop_side}; }

/// Any model, seen from outside: one unit-length embedding for each crop, in order.
using EmbedFunction = std::function<Embeddings(std::span<const CropView>)>;

}  // namespace clinicface
