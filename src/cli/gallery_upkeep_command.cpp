#include "clinicface/core/text.h"
#include "clinicface/report/wording.h"
#include "clinicface/stages/gallery_upkeep.h"
#include "gallery_command.h"
#include "text_table.h"

namespace clinicface::cli {
namespace {

Outcome status_outcome(const GalleryStatus& status, std::string_view closing) {
  const GalleryModel& model = status.model;
  TextRows rows{
      {"Gallery", status.gallery},
      {"Key", status.key_file},
      {"Model", std::format("{} of the run {}, fingerprint {}", model.file, model.run, model.fingerprint)},
      {"Templates", rule_text(model.rule, model.weight)},
      {"Verification threshold",
       threshold_text(model.verification_threshold, model.verification_provisional)},
      {"Search threshold", threshold_text(model.search_threshold, model.search_provisional)},
      {"Lag limit", model.lag_limit_days ? counted(*model.lag_limit_days, "day") : "not measured"},
      {"Holds", std::format("{}, {}, {} held, {}", counted(status.patients, "patient"),
                            counted(status.photos, "photo"), status.held_photos,
                            counted(status.audit_entries, "audit entry", "audit entries"))}};
  if (!status.successor.empty()) rows.push_back({"Migrated to", status.successor});
  return {status, std::format("{}\n{}\n", text_table(rows), closing)};
}

BundleChoice bundle_of(const Invocation& call) { return {call.path("--release"), call.text("--model-file")}; }

Outcome run_init(const Invocation& call) {
  return status_outcome(init_gallery(gallery_access(call), bundle_of(call)),
                        "Back up the key, apart from the gallery. Without it nothing can be recovered.");
}

Outcome run_check(const Invocation& call) {
  return status_outcome(check_gallery(gallery_access(call)), "Every record is sound.");
}

Outcome run_rekey(const Invocation& call) {
  return status_outcome(rekey_gallery(gallery_access(call), call.path("--new-key-file")),
                        "Only the new key opens this file. Back it up. The old key still opens earlier "
                        "copies: destroy it when they are gone.");
}

Outcome run_migrate(const Invocation& call) {
  return status_outcome(
      migrate_gallery_to(gallery_access(call), bundle_of(call), call.path("--output"), call.runtime),
      "Use this gallery from now on. The old one can still be searched, and takes visits again after "
      "`gallery reopen`.");
}

Outcome run_reopen(const Invocation& call) {
  return status_outcome(reopen_gallery(gallery_access(call)),
                        "This gallery takes visits. It lacks any that were enrolled in a later one.");
}

Outcome run_forget(const Invocation& call) {
  const GalleryErasure erasure =
      forget_in_gallery(gallery_access(call), patient_id(call), call.given("--yes"));
  TextRows rows{
      {"Patient", erasure.patient},
      {erasure.erased ? "Erased" : "Would erase",
       std::format("the id, name, details and template, and {}", counted(erasure.photos, "photo"))}};
  if (erasure.held_copies > 0)
    rows.push_back({"", counted(erasure.held_copies, "held copy", "held copies") + " under other ids"});
  for (const std::string& id : erasure.sharing_patients)
    rows.push_back({"Check", id + " has one of these photos, and may be the same child"});
  for (const std::string& file : erasure.other_galleries) rows.push_back({"Also run it on", file});
  rows.push_back({"Not touched",
                  "the child's other ids, source photos, workspaces, backups, exported templates and pages"});
  return {erasure, text_table(rows) + (erasure.erased ? "" : "\nNothing was changed. Add --yes to erase.\n")};
}

Outcome run_export(const Invocation& call) {
  const std::size_t count = export_templates(gallery_access(call), call.path("--output"));
  return {{{"file", call.text("--output")}, {"templates", count}},
          std::format("Wrote {} to {}. It holds biometric data and is not encrypted.\n",
                      counted(count, "template"), call.text("--output"))};
}

Outcome run_audit(const Invocation& call) {
  const std::vector<AuditEntry> entries = read_gallery_audit(gallery_access(call));
  TextRows rows{{"Time (UTC)", "Action", "Note"}};
  for (const AuditEntry& entry : entries) rows.push_back({entry.time, entry.action, entry.note});
  return {{{"entries", entries}}, text_table(rows)};
}

}  // namespace

std::vector<Command> gallery_upkeep_commands() {
  const Parameter release{"--release", "The bundle that `export` wrote", "DIR", true};
  const Parameter model_file{"--model-file", "Which of its ONNX files to run (default: model.onnx)", "NAME"};
  return {
      gallery_subcommand("init", "Make an empty gallery for a release bundle, and its key",
                         "--release work/release", {release, model_file}, run_init),
      gallery_subcommand(
          "forget", "Erase a patient from the file's bytes", "P0042 --yes",
          {argument("PATIENT", "The patient's id"), {"--yes", "Erase; without it, only show what would go"}},
          run_forget),
      gallery_subcommand("export", "Write the templates for an app", "-o templates.json",
                         {{"-o,--output", "The file to write", "FILE.json", true}}, run_export),
      gallery_subcommand("migrate", "Embed every photo by another bundle's model, into a new file",
                         "--release work/release -o new.gallery",
                         {release, model_file, {"-o,--output", "The new gallery", "FILE", true}},
                         run_migrate),
      gallery_subcommand("reopen", "Let a gallery that was migrated take visits again", "", {}, run_reopen),
      gallery_subcommand(
          "rekey", "Encrypt the gallery under a new key", "--new-key-file new.key",
          {{"--new-key-file", "The new key's file, which is made if it does not exist", "KEY", true}},
          run_rekey),
      gallery_subcommand("check", "Verify every record, and show what the gallery holds", "", {}, run_check),
      gallery_subcommand("audit", "Show which action was taken, and when", "", {}, run_audit)};
}

}  // namespace clinicface::cli
