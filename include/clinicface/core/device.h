#pragma once

#include "clinicface/core/json.h"

namespace clinicface {

/// Where a network runs. `auto_` takes CUDA if it can, and otherwise the CPU.
enum class Device { auto_, cpu, cuda, mps };
CLINICFACE_JSON_ENUM(Device, auto_, cpu, cuda, mps)

}  // namespace clinicface
