#include "gallery_command.h"

#include <algorithm>
#include <ctime>

#include "clinicface/core/text.h"
#include "clinicface/intake/patient_id.h"
#include "commands.h"

namespace clinicface::cli {

Command gallery_subcommand(const std::string& name, std::string description, const std::string& example,
                           std::vector<Parameter> parameters,
                           std::function<Outcome(const Invocation&)> action) {
  parameters.push_back({"-g,--gallery", "The gallery's file", "FILE", true});
  parameters.push_back({"--key-file", "The file that holds the gallery's key", "KEY", true});
  const std::string words = example.empty() ? name : name + ' ' + example;
  return {name, std::move(description),
          std::format("clinicface gallery {} -g clinic.gallery --key-file clinic.key", words),
          std::move(parameters), std::move(action)};
}

std::vector<Parameter> with_face_options(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {setting("--faces", "RULE", "prepare.faces",
               "With several faces: one (reject the photo), largest or central"),
       setting("--cropped", "", "prepare.cropped", "The photos are the phone app's finished crops"),
       {"--release", "Refuse to go on unless the gallery's model is this bundle's", "DIR"}});
  return parameters;
}

GalleryAccess gallery_access(const Invocation& call) {
  return {call.path("--gallery"), call.path("--key-file"), call.path("--release")};
}

std::string patient_id(const Invocation& call, const std::string& name) {
  return composed(trimmed(call.text(name)));
}

std::optional<Date> given_date(const Invocation& call) {
  const std::optional<Date> date = parse_iso_date(call.text("--date"));
  if (!date && call.given("--date"))
    throw InputError("--date is \"{}\". Write a day as YYYY-MM-DD, such as 2025-03-04.", call.text("--date"));
  return date;
}

Date date_or_today(const Invocation& call) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  const Date today = make_date(local.tm_year + 1900, local.tm_mon + 1, local.tm_mday).value();
  const Date date = given_date(call).value_or(today);
  // A mistyped year would make this photo the newest for good. One day allows for time zones.
  if (date > today + std::chrono::days(1)) {
    throw InputError("--date is {}, and today is {}. Correct the date, or this machine's clock.",
                     iso_date(date), iso_date(today));
  }
  return date;
}

Command gallery_command() {
  Command gallery{"gallery", "Enrol, verify and search for patients in an encrypted file"};
  for (const auto group : {gallery_enrol_commands, gallery_lookup_commands, gallery_upkeep_commands}) {
    std::ranges::move(group(), std::back_inserter(gallery.subcommands));
  }
  std::ranges::stable_partition(gallery.subcommands,
                                [](const Command& command) { return command.name == "init"; });
  return gallery;
}

}  // namespace clinicface::cli
