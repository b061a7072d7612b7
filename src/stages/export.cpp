#include "clinicface/stages/export.h"

#include <algorithm>

#include "clinicface/backend/inference.h"
#include "clinicface/backend/torchscript.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/log.h"
#include "clinicface/core/settings.h"
#include "clinicface/core/staging.h"
#include "clinicface/release/bundle.h"
#include "clinicface/release/onnx_writer.h"
#include "clinicface/release/quantise.h"
#include "clinicface/stages/load_dataset.h"
#include "clinicface/stages/models.h"
#include "export_manifest.h"
#include "export_record.h"
#include "export_verifier.h"
#include "model_card.h"

namespace clinicface {
namespace {

constexpr std::size_t most_photos = 20'000;

bool wanted(ModelFormat format, const ExportOptions& options) {
  return std::ranges::find(options.skip, format) == options.skip.end();
}

std::optional<TemplateKey> key_for(const ExportOptions& options, const std::optional<Manifest>& present) {
  if (!options.template_key.empty()) return read_template_key(options.template_key);
  if (present && present->keyed && !options.drop_template_key) {
    throw InputError(
        "the present bundle has a template key, and this export would have none. Give --template-key FILE, "
        "or --drop-template-key to go without.");
  }
  return std::nullopt;
}

std::string fingerprint_of_inputs(const Manifest& manifest, const Metrics& metrics, ExportOptions options,
                                  const Dataset& dataset, std::uint64_t seed) {
  // The model's fingerprint stands for the key, wherever its file lies.
  options.template_key.clear();
  options.drop_template_key = false;
  Fingerprint inputs;
  inputs.add(Json(manifest).dump()).add(metrics.fingerprint).add(Json(options).dump());
  return inputs.add(bytes_of(dataset.crop_hashes)).add(seed).hex();
}

/// The present bundle's verification, if these inputs made it and it is whole.
std::optional<Verification> still_valid(const fs::path& folder, const Manifest& present,
                                        const std::string& inputs) {
  try {
    const std::string text = read_bundle_file(folder, present, bundle_file::verification);
    auto stored = parse_json(text, bundle_file::verification).get<Verification>();
    if (stored.inputs == inputs && hash_faults(folder).empty()) return stored;
  } catch (const InputError& error) {
    log_info(error.what());
  }
  return std::nullopt;
}

void warn_of_change(const Manifest& present, const Manifest& next) {
  if (present.fingerprint != next.fingerprint) {
    log_warning(
        "The new bundle has another fingerprint than the one it replaces. Templates must be made again for "
        "it.");
  } else if (present.verification.threshold != next.verification.threshold) {
    log_warning(std::format("The bundle's threshold changes from {} to {}.",
                            present.verification.threshold.value(), next.verification.threshold.value()));
  }
}

/// What one export works from.
struct Job {
  const ExportOptions& options;
  const Dataset& dataset;
  const Manifest& manifest;
  const std::optional<TemplateKey>& key;
  std::uint64_t seed;
  int threads;
};

/// Returns the layers that int8 leaves in float.
std::vector<std::string> write_int8(const fs::path& path, const Network& network, const Job& job) {
  const std::vector<CropView> crops =
      calibration_crops(job.dataset, job.options.calibration_photos, job.seed);
  if (crops.empty())
    throw InputError("the workspace has no training photos to calibrate int8 on. Give --skip int8.");
  const QuantisedModel model = quantise(network, crops, job.options.int8_tolerance, job.threads);
  write_file(path, model.bytes);
  return model.float_layers;
}

Verification write_models(const fs::path& folder, Network network, HeldOutSample sample, const Job& job) {
  std::size_t weights = 0;
  for (const auto& [name, tensor] : network.weights) weights += tensor.values.size();
  // Four bytes a weight in two files, and at most two in the others.
  require_disk_space(folder, 12 * weights + (8 << 20), "the release bundle");

  // Always on the CPU, since a GPU's reduced precision would blur the reference.
  const EmbedFunction trained = [&](std::span<const CropView> crops) {
    const Embeddings plain = torch_runner(network, Device::cpu, job.threads)(crops);
    return job.key ? rotated(plain, *job.key) : plain;
  };
  const ExportVerifier verifier(folder, std::move(sample), trained, job.manifest, job.options, job.threads);
  if (job.key) fold_template_key(network, *job.key);

  Verification verification = verifier.baseline();
  for (const ModelFormat format : all_model_formats) {
    if (!wanted(format, job.options)) continue;
    log_info(std::format("Writing and verifying {}", file_of(format)));
    const fs::path path = folder / file_of(format);
    if (format == ModelFormat::float32) write_file(path, write_onnx(network));
    if (format == ModelFormat::float16) write_file(path, write_onnx_float16(network));
    if (format == ModelFormat::int8) verification.int8_float_layers = write_int8(path, network, job);
    if (format == ModelFormat::torchscript) write_torchscript(network, path);
    verification.files.push_back(verifier.verify(format));
  }
  verification.passed = std::ranges::all_of(verification.files, &FileVerification::passed);
  return verification;
}

}  // namespace

void validate(const ExportOptions& options) {
  require_setting(wanted(ModelFormat::float32, options), "release.skip", options.skip,
                  "without float32, which every bundle holds");
  for (const auto& [key, count] : {std::pair("release.calibration_photos", options.calibration_photos),
                                   std::pair("release.verification_photos", options.verification_photos)}) {
    require_setting(count >= 8 && count <= most_photos, key, count, std::format("from 8 to {}", most_photos));
  }
  for (const auto& [key, share] : {std::pair("release.int8_tolerance.mean", options.int8_tolerance.mean),
                                   std::pair("release.int8_tolerance.least", options.int8_tolerance.least),
                                   std::pair("release.max_changed_share", options.max_changed_share)}) {
    require_setting(share >= 0 && share <= 1, key, share, "from 0 to 1");
  }
}

ExportSummary export_release(const Workspace& workspace, const ExportOptions& options,
                             const EvaluateOptions& evaluation, const std::string& run_name,
                             std::uint64_t seed, const Runtime& runtime) {
  validate(options);
  const fs::path folder = workspace.release();
  require_only_bundle_files(folder);
  const std::optional<Manifest> present = present_manifest(folder);
  const std::optional<TemplateKey> key = key_for(options, present);
  const Run run = find_run(workspace, run_name);
  const Metrics metrics = metrics_for_release(workspace, run, evaluation, runtime);
  const Manifest manifest = describe_release(workspace, run, metrics, key);
  const Dataset dataset = load_dataset(workspace);

  const std::string inputs = fingerprint_of_inputs(manifest, metrics, options, dataset, seed);
  if (const auto stored = present ? still_valid(folder, *present, inputs) : std::nullopt) {
    return {*stored, folder.string(), *present, true};
  }

  if (present) warn_of_change(*present, manifest);
  if (metrics.untuned &&
      metrics.validation.all_pairs.tar_at_1pct_far < metrics.untuned->validation.all_pairs.tar_at_1pct_far)
    log_warning(
        std::format("The run {} is worse than the untuned backbone on validation patients.", run.name));

  const std::vector<std::size_t> held_out =
      embed_held_out(workspace, dataset, run.name, runtime).dataset_rows;
  HeldOutSample sample = verification_sample(dataset, held_out, options.verification_photos, seed);
  if (sample.crops.empty()) {
    throw InputError(
        "there are no held-out photos to verify the export on. Add patients whom the model has not seen.");
  }
  const StagingFolder staged(folder);
  Verification verification = write_models(staged.path, load_network(run), std::move(sample),
                                           {options, dataset, manifest, key, seed, runtime.threads});
  verification.inputs = inputs;
  if (!verification.passed) return {verification, folder.string(), manifest};

  write_bundle_sources(staged.path);
  write_json(staged.path / bundle_file::verification, verification);
  write_file(staged.path / bundle_file::card,
             model_card(manifest, metrics, verification, run.backbone, dataset.samples));
  write_manifest(staged.path, manifest);
  require_only_bundle_files(folder);
  const Manifest written = read_manifest(staged.path);
  if (present) record_export(workspace, *present);
  record_export(workspace, written);
  replace_folder(staged.path, folder);
  return {verification, folder.string(), written};
}

}  // namespace clinicface
