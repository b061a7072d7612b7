#include "model_card.h"

#include <format>
#include <set>

#include "clinicface/core/text.h"
#include "clinicface/report/wording.h"

namespace clinicface {
namespace {

using Row = std::vector<std::string>;

/// Users' text, so that Markdown finds no markup, link or HTML in it.
std::string plain(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&!#~:@$").find(c) != std::string_view::npos) safe += '\\';
    safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return safe;
}

std::string table(const Row& header, const std::vector<Row>& rows) {
  const auto line = [](const Row& cells) { return "| " + joined(cells, " | ") + " |\n"; };
  std::string text = line(header) + line(Row(header.size(), "---"));
  for (const Row& row : rows) text += line(row);
  return text + '\n';
}

std::string with_interval(const Rate& rate) {
  return share_text(rate.value) + (rate.value ? " (" + interval_text(rate) + ")" : "");
}

std::string opening(const Manifest& manifest, Backbone backbone) {
  return std::format(
      "# Model card\n\n"
      "This model turns a 160x160 crop of a face into 128 numbers, by which a clinic can recognise a "
      "returning patient. It is {}, from the run \"{}\" of clinicface {}. Its fingerprint is `{}`.\n\n"
      "## Intended use\n\n"
      "- To suggest, to staff of the clinic whose photos trained it, which record belongs to a patient who "
      "is present and whose family has consented.\n"
      "- **A person confirms every match.** A score never merges records, and a failed match never denies "
      "care.\n"
      "- It is not for surveillance, policing, finding strangers, or deciding who is entitled to "
      "anything.\n\n"
      "The bundle holds no patient's photo, name, id or template. The weights were learnt from patients' "
      "photos and do not forget them, so share the bundle only with those who need it.\n\n",
      backbone == Backbone::facenet ? "FaceNet, fine-tuned" : "a compact network trained from scratch",
      plain(manifest.run), manifest.toolkit_version, manifest.fingerprint);
}

std::string data_section(const Metrics& metrics, const Samples& samples) {
  std::set<std::string_view> patients;
  std::size_t photos = 0;
  for (const Sample& sample : samples.rows) {
    if (sample.split != Split::train || !sample.attack.empty()) continue;
    patients.insert(sample.patient);
    ++photos;
  }
  const auto row = [](const char* split, const char* use, std::size_t patient_count,
                      std::size_t photo_count) {
    return Row{split, use, with_commas(patient_count), with_commas(photo_count)};
  };
  std::string text =
      "## Data\n\nThe clinic's data at the time of the export. No patient is in two splits.\n\n" +
      table({"Split", "Used for", "Patients", "Photos"},
            {row("Training", "The weights, and int8's ranges", patients.size(), photos),
             row("Validation", "When to stop, and the operating point", metrics.validation.patients,
                 metrics.validation.photos),
             row("Test", "The rates below", metrics.test.patients, metrics.test.photos)});
  if (const auto& losses = metrics.losses) {
    text += std::format(
        "Before that, the filter rejected {} of {}, which left {} of {} with no photo. The rates leave these "
        "out.\n\n",
        losses->photos_rejected, counted(losses->photos, "photo"), losses->patients_without_photo,
        counted(losses->patients, "patient"));
  }
  return text;
}

std::string rates_section(const Metrics& metrics) {
  const auto row = [](const char* name, const Rate& rate) {
    return Row{name, with_interval(rate), count_text(rate)};
  };
  std::string text =
      "## Rates\n\n" +
      table({"Operating point", "Value"},
            {{"Template", rule_text(metrics.template_rule, metrics.weight)},
             {"Verification threshold", threshold_text(metrics.threshold, metrics.provisional)},
             {"Search threshold", threshold_text(metrics.search_threshold, metrics.search_provisional)},
             {"Lag limit, for a TAR of " + share_text(metrics.lag.reliable_tar),
              lag_limit_text(metrics.lag)}}) +
      "Each test patient's last photo was compared with templates made from earlier visits. The 95% "
      "intervals allow for photos of one patient being alike.\n\n" +
      table({"Measure", "Rate (95% interval)", "Trials"},
            {row("TAR: a returning patient is accepted by their own template", metrics.test.tar),
             row("TRR: another patient's template is refused", metrics.test.trr),
             row("Top-3: their own template is among the best three", metrics.test.top3),
             row("FPIR: a search for a new patient raises a false alert", metrics.search.fpir),
             row("FNIR: a search misses an enrolled patient", metrics.search.fnir),
             row("A twin's template is refused", metrics.twin_trr)});
  text += "Top-3 and the searches are among the test patients alone, and worsen as the gallery grows.";
  if (const auto& expected = metrics.search.expected) {
    text += std::format(" For {}, the {} is an FPIR of {} and an FNIR of {}.",
                        counted(expected->gallery_size, "patient"),
                        expected->extrapolated ? "extrapolation" : "estimate", share_text(expected->fpir),
                        share_text(expected->fnir));
  }
  for (const std::string& note : metrics.notes) text += "\n\n" + note;
  return text + "\n\n";
}

std::string groups_section(const Metrics& metrics) {
  if (metrics.groups.empty()) return "";
  std::vector<Row> rows;
  std::size_t withheld = 0;
  for (const GroupMetrics& group : metrics.groups) {
    withheld += group.suppressed_cells;
    for (const GroupCell& cell : group.cells) {
      rows.push_back({plain(group.column), plain(cell.value), with_commas(cell.tar.patients),
                      with_interval(cell.tar), with_interval(cell.trr), with_interval(cell.top3)});
    }
  }
  std::string text = "## Rates by group\n\n";
  if (!rows.empty()) {
    text += "All are at the one verification threshold.\n\n" +
            table({"Column", "Group", "Patients", "TAR", "TRR", "Top-3"}, rows);
  }
  if (withheld > 0)
    text += std::format("Withheld, for having too few patients to stay anonymous: {}.\n\n",
                        counted(withheld, "group"));
  return text;
}

std::string files_section(const Verification& verification) {
  const SampleRates& trained = verification.trained_network;
  std::vector<Row> rows{{"The trained network", "", "", share_text(trained.tar), share_text(trained.trr),
                         share_text(trained.top3), ""}};
  for (const FileVerification& file : verification.files) {
    rows.push_back({'`' + file.file + '`', std::format("{:.1f} MB", static_cast<double>(file.bytes) / 1e6),
                    std::format("{:.5f}, {:.5f}", file.cosine.mean, file.cosine.least), share_text(file.tar),
                    share_text(file.trr), share_text(file.top3), with_commas(file.changed_decisions)});
  }
  return std::format("## Files\n\nEach file was reloaded and run on {} of {}, which gave {}.\n\n",
                     counted(verification.photos, "photo"),
                     counted(verification.patients, "held-out patient"),
                     counted(verification.decisions, "accept or refuse decision")) +
         table({"File", "Size", "Cosine: mean, least", "TAR", "TRR", "Top-3", "Decisions changed"}, rows);
}

std::string untested_section(const Metrics& metrics) {
  Row items{
      "Any phone. The files were run on the exporting computer, and an app's own camera and face detector "
      "may give other rates.",
      "Other clinics, and patients who differ from this one's in age, health or appearance."};
  items.push_back(metrics.attacks
                      ? "Defences against spoofing. The model has no liveness check, and attack photos "
                        "matched at a rate of " +
                            with_interval(metrics.attacks->matched) + '.'
                      : "Spoofing. The model has no liveness check, so a photo of a photo may match.");
  items.push_back(metrics.lag.longest_days > 0
                      ? std::format("Lags of more than {}.", days_text(metrics.lag.longest_days))
                      : "How long a template holds, which takes dated return visits.");
  items.emplace_back(metrics.groups.empty() ? "Differences between groups, such as by sex, age or skin tone."
                                            : "Differences between groups other than those above.");
  if (!metrics.twin_trr.value) items.emplace_back("Twins, whom the model should be expected to confuse.");
  return "## What was not tested\n\n- " + joined(items, "\n- ") + "\n\n";
}

std::string templates_section(const Manifest& manifest) {
  std::string text =
      "## Templates\n\nA template is biometric data, from which a likeness of the face can be rebuilt. ";
  return text + (manifest.keyed
                     ? "These models rotate it by a secret key, so after a change of key, leaked templates "
                       "no longer match new ones directly. This is neither irreversible nor unlinkable: both "
                       "models, or about 128 matched templates, recover the rotation.\n\n"
                     : "These models have no template key.\n\n");
}

std::string pretrained_section(const Manifest& manifest) {
  std::vector<Row> rows;
  rows.reserve(manifest.pretrained.size());
  for (const PretrainedPart& part : manifest.pretrained)
    rows.push_back({part.name, part.role, part.licence, part.source});
  return rows.empty() ? "" : "## Pretrained parts\n\n" + table({"Part", "Role", "Licence", "Source"}, rows);
}

}  // namespace

std::string model_card(const Manifest& manifest, const Metrics& metrics, const Verification& verification,
                       Backbone backbone, const Samples& samples) {
  const std::string text = opening(manifest, backbone) + rates_section(metrics) + groups_section(metrics) +
                           untested_section(metrics) + data_section(metrics, samples) +
                           files_section(verification) + templates_section(manifest) +
                           pretrained_section(manifest);
  return text.substr(0, text.size() - 1);
}

}  // namespace clinicface
