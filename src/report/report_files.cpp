#include <algorithm>

#include "clinicface/core/staging.h"
#include "clinicface/report/report.h"

namespace clinicface {
namespace {

constexpr std::string_view metrics_name = "metrics.json";

std::vector<fs::path> figure_files(const fs::path& folder, const std::vector<std::string>& figures) {
  std::vector<fs::path> files;
  for (const std::string& figure : figures) {
    for (const char* kind : {".svg", ".csv"}) files.push_back(folder / fs::path(figure + kind).filename());
  }
  return files;
}

std::optional<Metrics> read_metrics(const fs::path& folder) {
  if (!fs::is_regular_file(folder / metrics_name)) return std::nullopt;
  try {
    const Json stored = read_json(folder / metrics_name);
    if (stored.at("format") == metrics_format) return stored.get<Metrics>();
  } catch (const InputError&) {       // NOLINT(bugprone-empty-catch): a damaged report is made again.
  } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch)
  }
  return std::nullopt;
}

}  // namespace

Metrics write_report(const fs::path& folder, const Findings& findings) {
  const Page page = report_page(findings);
  const std::optional<Metrics> earlier = read_metrics(folder);
  Metrics metrics = findings.model.metrics;
  std::vector<FileContents> files;
  for (const Section& section : page.sections) {
    for (const Chart& chart : section.charts) {
      if (chart.empty()) continue;
      const std::string& name = metrics.figures.emplace_back("figure-" + chart.name);
      files.push_back({folder / (name + ".svg"), chart_svg(chart)});
      files.push_back({folder / (name + ".csv"), chart_csv(chart)});
    }
  }
  files.push_back({folder / report_page_name, page_html(page)});
  files.push_back({folder / metrics_name, json_text(metrics)});
  write_together(files);
  if (!earlier) return metrics;
  for (const fs::path& file : figure_files(folder, earlier->figures)) {
    if (std::ranges::count(files, file, &FileContents::path) == 0) fs::remove(file);
  }
  return metrics;
}

std::optional<Metrics> stored_metrics(const fs::path& folder) {
  std::optional<Metrics> metrics = read_metrics(folder);
  const auto present = [](const fs::path& file) { return fs::is_regular_file(file); };
  const bool whole = metrics && present(folder / report_page_name) &&
                     std::ranges::all_of(figure_files(folder, metrics->figures), present);
  return whole ? metrics : std::nullopt;
}

}  // namespace clinicface
