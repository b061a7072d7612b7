#pragma once

namespace clinicface {

/// True under the `trainer` preset, which links no library but LibTorch. A call that needs another one
/// stands in the discarded branch of an `if constexpr`, so that every build still compiles it.
#ifdef CLINICFACE_TRAINER
inline constexpr bool is_trainer_build = true;
#else
inline constexpr bool is_trainer_build = false;
#endif

}  // namespace clinicface
