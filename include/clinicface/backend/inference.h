#pragma once

#include <span>
#include <string>

#include "clinicface/core/crop.h"
#include "clinicface/core/device.h"
#include "clinicface/network/graph.h"
#include "clinicface/training/inputs.h"

namespace clinicface {

/// The device that `requested` means on this machine. Throws when it names one that is absent.
Device resolve_device(Device requested);

/// Whether the device multiplies bfloat16 in hardware, and has been measured to gain by it.
bool has_fast_bfloat16(Device device);

std::string libtorch_version();

/// Runs a network in float32 and inference mode. A row of the result is one example's output; feature
/// maps are flattened as [C, H, W].
Embeddings run_network(const Network& network, const Inputs& inputs, std::span<const Example> examples,
                       Device device, int threads);
/// The same for a network that takes crops. Its weights go to the device once.
EmbedFunction torch_runner(const Network& network, Device device, int threads);

}  // namespace clinicface
