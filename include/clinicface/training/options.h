#pragma once

#include <optional>
#include <string>

#include "clinicface/network/architectures.h"
#include "clinicface/training/plateau.h"

namespace clinicface {

/// docs/training.md gives each formula.
enum class LossKind { cosine_triplet, angle_triplet, semi_hard_triplet, arcface, cosface, sphereface };
CLINICFACE_JSON_ENUM(LossKind, cosine_triplet, angle_triplet, semi_hard_triplet, arcface, cosface, sphereface)

struct LossOptions {
  LossKind kind = LossKind::cosine_triplet;
  /// s and m of the formula. When empty, each kind has its own.
  std::optional<double> scale;
  std::optional<double> margin;
};
CLINICFACE_JSON(LossOptions, kind, scale, margin)

/// `triplets` draws an anchor, a positive and a negative at a time. `patients` draws several photos of
/// several patients, and uses every pair among them.
enum class Sampling { triplets, patients };
CLINICFACE_JSON_ENUM(Sampling, triplets, patients)

struct BatchOptions {
  Sampling sampling = Sampling::patients;
  int triplets = 64;
  int patients = 24;
  int photos_per_patient = 4;
  /// The most views of each photo to train on: plain, mirrored, then lightly altered ones.
  int views = 2;
  /// Fewer views are used when there would be more than this many in all, since each is cached.
  int max_cached_views = 24'000;
};
CLINICFACE_JSON(BatchOptions, sampling, triplets, patients, photos_per_patient, views, max_cached_views)

struct PhaseOptions {
  /// Adam's rate at the start. 0 skips the phase.
  double learning_rate = 0;
  int max_epochs = 0;
  /// An epoch draws as many anchors as there are training photos, in at most this many batches. 0 is no
  /// limit.
  int max_epoch_steps = 0;
};
CLINICFACE_JSON(PhaseOptions, learning_rate, max_epochs, max_epoch_steps)

enum class HeadStart { closed_form, random };
CLINICFACE_JSON_ENUM(HeadStart, closed_form, random)

/// The validation figure that picks the best weights and drives the plateau rule.
enum class Criterion { error, loss };
CLINICFACE_JSON_ENUM(Criterion, error, loss)

/// For feature maps in training. `auto_` is bfloat16 on a CPU that has instructions for it.
enum class Precision { auto_, float32, bfloat16 };
CLINICFACE_JSON_ENUM(Precision, auto_, float32, bfloat16)

/// How a network is trained. The defaults are the default recipe.
struct Recipe {
  Backbone backbone = Backbone::facenet;
  HeadStart head_start = HeadStart::closed_form;
  LossOptions loss;
  BatchOptions batch;
  /// The head alone, then also the layers from `top_layer` up, then everything.
  PhaseOptions head{3e-4, 40, 200};
  PhaseOptions top{1e-5, 40, 100};
  PhaseOptions all{3e-5, 10, 40};
  std::string top_layer = "mixed_7a";
  PlateauOptions plateau;
  Criterion criterion = Criterion::error;
  /// Batch norm in the layers being trained follows the batch, instead of keeping its statistics.
  bool batch_statistics = false;
  bool dropout = false;
  /// The weights that are validated and kept are a moving average over about this many steps. 1 is none.
  int average_steps = 10;
  /// Validation during training uses whole patients up to about this many photos. 0 uses all.
  int max_validation_photos = 2000;
  Precision precision = Precision::auto_;
  /// Replaces every phase's own `max_epochs`.
  std::optional<int> max_epochs;
  /// Training ends with the best weights so far once it has taken this long, such as "45m". Empty is no
  /// limit.
  std::string max_time;
};
CLINICFACE_JSON(Recipe, backbone, head_start, loss, batch, head, top, all, top_layer, plateau, criterion,
                batch_statistics, dropout, average_steps, max_validation_photos, precision, max_epochs,
                max_time)

/// Ways to keep a GPU busy. They change a result only by rounding, so they are no part of a recipe.
struct GpuOptions {
  /// A phase's crops or features are copied to the device once, and views are drawn there.
  bool resident = false;
  /// Each step replays a CUDA graph.
  bool graphs = false;
};
CLINICFACE_JSON(GpuOptions, resident, graphs)

/// The recipe with nothing left implicit: the loss's constants and each phase's `max_epochs` are filled
/// in. Throws an InputError for a setting that breaks its rule.
Recipe resolved(Recipe recipe);

/// `max_time` in seconds: a number and s, m or h, or several such as "1h30m". Infinite when it is empty.
double max_seconds(const Recipe& recipe);

/// The options with any missing constant set to the usual one for their kind.
LossOptions resolved(LossOptions loss);

/// Whether the loss compares photos with a learnt centre for each training patient.
bool uses_centres(LossKind kind);

}  // namespace clinicface
