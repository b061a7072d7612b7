#include "clinicface/stages/evaluate.h"

#include <algorithm>
#include <format>

#include "clinicface/baselines/training_faces.h"
#include "clinicface/core/blas_threads.h"
#include "clinicface/core/csv.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/log.h"
#include "clinicface/core/text.h"
#include "clinicface/core/version.h"
#include "clinicface/evaluation/operating_point.h"
#include "clinicface/intake/embedding_file.h"
#include "clinicface/report/report.h"
#include "clinicface/report/wording.h"
#include "clinicface/stages/evaluate_summary.h"
#include "clinicface/stages/load_dataset.h"
#include "clinicface/stages/models.h"
#include "errors_page.h"

namespace clinicface {
namespace {

Fingerprint fingerprint_of(const EvaluateOptions& options, const Samples& samples) {
  Fingerprint fingerprint;
  fingerprint.add(version()).add(Json(options).dump()).add(joined(samples.group_names, "\n"));
  for (const Sample& sample : samples.rows) {
    fingerprint.add(sample.photo).add(sample.patient).add(iso_date(sample.date)).add(enum_name(sample.split));
    fingerprint.add(joined(sample.groups, "\n"))
        .add(sample.twin_set)
        .add(sample.attack)
        .add(Json(sample.liveness).dump());
  }
  return fingerprint;
}

Evaluation evaluate_model(const std::string& name, const EmbeddingTable& table,
                          const EvaluateOptions& options, int threads) {
  Evaluation evaluation = evaluate_table(table, options, threads);
  evaluation.metrics.model = name;
  if (!options.note.empty()) evaluation.metrics.notes.insert(evaluation.metrics.notes.begin(), options.note);
  return evaluation;
}

Evaluation evaluate_beside(const std::string& name, const EmbeddingTable& table,
                           const EvaluateOptions& options, int threads) {
  Evaluation evaluation = evaluate_briefly(table, options, threads);
  evaluation.metrics.model = name;
  return evaluation;
}

std::vector<HistoryPoint> read_history(const fs::path& run_folder) {
  const CsvTable table = read_csv(run_folder / "history.csv");
  std::vector<HistoryPoint> history;
  for (const std::vector<std::string>& row : table.rows) {
    const auto number = [&](std::string_view column) {
      return parse_number<double>(row[table.column(column)]);
    };
    if (!number("phase") || !number("epoch") || !number("validation_loss")) continue;
    history.push_back({static_cast<int>(*number("phase")), *number("epoch"), *number("validation_loss"),
                       number("best") == 1.0});
  }
  return history;
}

/// Judging a baseline or an outside model should not hang on a download.
std::optional<Model> open_untuned(const Workspace& workspace, const Runtime& runtime) {
  try {
    return open_model("untuned", &workspace, runtime);
  } catch (const InputError& error) {
    log_warning(error.what());
    return std::nullopt;
  }
}

void compare_with_untuned(Findings& findings) {
  Metrics& metrics = findings.model.metrics;
  if (metrics.model == "untuned") {
    metrics.untuned = static_cast<const ModelMetrics&>(metrics);
  } else if (findings.untuned) {
    metrics.untuned = findings.untuned->metrics;
  } else {
    metrics.notes.emplace_back(
        "The untuned backbone is missing from this report, since its weights were not at hand.");
    return;
  }
  const auto own = metrics.validation.all_pairs.tar_at_1pct_far;
  const auto untuned = metrics.untuned->validation.all_pairs.tar_at_1pct_far;
  if (own < untuned) {
    metrics.notes.push_back(
        std::format("This model is worse than the untuned backbone on validation patients: its TAR at "
                    "1% FAR is {}, against {}.",
                    share_text(own), share_text(untuned)));
  }
}

/// Fits both baselines from one set of eigenfaces, which it returns, and judges them on the same rows.
std::optional<Eigenfaces> add_baselines(Findings& findings, const Dataset& dataset,
                                        std::span<const std::size_t> rows, const Samples& samples,
                                        const EvaluateOptions& options, int threads) {
  const BlasThreads limit(threads);
  const TrainingFaces faces = training_faces(dataset);
  std::vector<CropView> crops;
  crops.reserve(rows.size());
  for (const std::size_t row : rows) crops.push_back(dataset.crops[row]);
  Metrics& metrics = findings.model.metrics;
  const auto add = [&](const std::string& name, Subspace subspace) {
    if (name == metrics.model) return;
    findings.baselines.push_back(evaluate_beside(
        name, {samples, subspace_model(std::move(subspace), threads)(crops)}, options, threads));
    metrics.baselines.push_back(findings.baselines.back().metrics);
  };
  try {
    Eigenfaces eigenfaces = fit_eigenfaces(faces.images, baseline_components);
    findings.explained_variance = eigenfaces.explained;
    add("eigenfaces", whitened(eigenfaces));
    add("fisherfaces", fit_fisherfaces(eigenfaces, faces.images, faces.patients));
    if (const auto trial = closed_set_trial(faces)) {
      metrics.closed_set = {trial->patients, trial->tested, 1.0 * trial->right / trial->tested};
    }
    return eigenfaces;
  } catch (const InputError& error) {
    metrics.notes.push_back(std::format("Baselines are missing: {}", error.what()));
    return std::nullopt;
  }
}

}  // namespace

void to_json(Json& json, const EvaluateSummary& summary) {
  json = summary.metrics;
  json["report_page"] = summary.report_page.string();
  json["private_page"] = summary.private_page.string();
  json["up_to_date"] = summary.up_to_date;
}

EvaluateSummary evaluate(const Workspace& workspace, const EvaluateOptions& options, const std::string& model,
                         const Runtime& runtime, const fs::path& report_folder) {
  validate(options);
  const Dataset dataset = load_dataset(workspace);
  EvaluateOptions used = options;
  used.gallery_size = resolved(options, dataset.samples).gallery_size;
  const ModelEmbeddings judged = embed_held_out(workspace, dataset, model, runtime);
  const std::optional<Model> untuned =
      judged.name == "untuned" ? std::nullopt : open_untuned(workspace, runtime);
  const std::string fingerprint = fingerprint_of(used, dataset.samples)
                                      .add(bytes_of(dataset.crop_hashes))
                                      .add(Json(dataset.losses).dump())
                                      .add(Json(dataset.other_ids).dump())
                                      .add(judged.name)
                                      .add(judged.fingerprint)
                                      .add(bytes_of(judged.dataset_rows))
                                      .add(untuned ? untuned->fingerprint : "")
                                      .hex();
  const fs::path folder = report_folder.empty() ? workspace.report() : report_folder;
  const fs::path private_page = workspace.private_pages() / "errors.html";
  if (const auto stored = stored_metrics(folder);
      stored && stored->fingerprint == fingerprint && fs::exists(private_page) &&
      read_file(private_page).find(fingerprint) != std::string::npos) {
    return {*stored, folder / report_page_name, private_page, true};
  }

  const std::vector<std::size_t>& rows = judged.dataset_rows;
  const EmbeddingTable& table = judged.table;
  Findings findings{evaluate_model(judged.name, table, used, runtime.threads)};
  Metrics& metrics = findings.model.metrics;
  metrics.model_fingerprint = judged.fingerprint;
  metrics.fingerprint = fingerprint;
  metrics.settings = options;
  metrics.losses = dataset.losses;
  metrics.patients_left_out = judged.patients_left_out;
  if (judged.patients_left_out > 0) {
    metrics.notes.push_back(std::format("Left out, since the model has trained on them: {}.",
                                        counted(judged.patients_left_out, "held-out patient")));
  }
  if (!judged.run_folder && model.ends_with(".onnx")) {
    metrics.notes.emplace_back(
        "No run of this workspace made this file, so its training patients are not known. The rates are too "
        "good if any of them is tested here.");
  }
  if (judged.run_folder) findings.history = read_history(*judged.run_folder);
  if (untuned)
    findings.untuned =
        evaluate_beside(untuned->name, {table.samples, embed_rows(workspace, dataset, rows, *untuned)}, used,
                        runtime.threads);
  compare_with_untuned(findings);
  const std::optional<Eigenfaces> eigenfaces =
      options.baselines ? add_baselines(findings, dataset, rows, table.samples, used, runtime.threads)
                        : std::nullopt;
  write_file(private_page, errors_page(findings.model, dataset, rows, eigenfaces));
  return {write_report(folder, findings), folder / report_page_name, private_page};
}

EvaluateSummary evaluate_embeddings(const fs::path& table, const TableOptions& reading,
                                    const EvaluateOptions& options, const Runtime& runtime,
                                    const fs::path& report_folder) {
  validate(options);
  const EmbeddingTable read = read_embedding_table(
      table, reading, options.threshold ? WithoutSplit::all_test : WithoutSplit::half_validation);
  Findings findings{evaluate_model(table.filename().string(), read, options, runtime.threads)};
  Metrics& metrics = findings.model.metrics;
  metrics.fingerprint = fingerprint_of(options, read.samples).add(bytes_of(read.embeddings.values)).hex();
  if (report_folder.empty()) return {metrics};
  return {write_report(report_folder, findings), report_folder / report_page_name};
}

}  // namespace clinicface
