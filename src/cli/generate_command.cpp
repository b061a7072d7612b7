#include "clinicface/core/build.h"
#include "clinicface/core/text.h"
#include "clinicface/stages/config.h"
#include "clinicface/stages/generate.h"
#include "commands.h"
#include "invocation.h"
#include "text_table.h"

namespace clinicface::cli {
namespace {

PhotoSize size_of(const Invocation& call) {
  if (!call.given("--size")) return {};
  const std::string text = lower_case(call.text("--size"));
  const std::size_t cross = text.find('x');
  const std::optional<int> width = parse_number<int>(text.substr(0, cross));
  const std::optional<int> height = parse_number<int>(text.substr(cross + 1));
  if (cross == std::string::npos || !width || !height)
    throw InputError("--size is \"{}\". Write it as WIDTHxHEIGHT, such as 3000x4000.", text);
  return {*width, *height};
}

GenerateSummary generate(const Invocation& call) {
  const ClinicOptions options{count_option(call, "--patients", ClinicOptions().patients),
                              count_option(call, "--photos", 0), call.config.seed};
  [[maybe_unused]] const PhotoSize size = size_of(call);
  if (call.given("--crops")) {
    if (call.given("--size")) throw InputError("crops have one size. Leave out --size or --crops.");
    return generate_crops(call.path("DIR"), options, call.runtime);
  }
  if constexpr (!is_trainer_build) return generate_clinic(call.path("DIR"), options, size, call.runtime);
  throw InputError("the trainer build writes no JPEGs. Add --crops.");
}

}  // namespace

std::string summary_text(const GenerateSummary& summary) {
  return text_table(
      {{"Drawn children", std::format("{}, with {} and {}", summary.patients,
                                      counted(summary.twin_pairs, "pair of twins", "pairs of twins"),
                                      counted(summary.second_ids, "second id"))},
       {"Photos", std::format("{}, of which {} bad{}", summary.photos, summary.bad_photos,
                              summary.up_to_date ? " (up to date)" : "")},
       {"Table", summary.table},
       {"Links", summary.links}});
}

Command generate_command() {
  return {
      "generate",
      "Draw a clinic of children who do not exist, with known truth",
      "clinicface generate clinic --patients 7347 --photos 53381",
      {argument("DIR", "A new or empty folder"),
       {"--patients", std::format("Children to draw (default: {})", ClinicOptions().patients), "N"},
       {"--photos", "Photos in all (default: about seven a child)", "N"},
       {"--size",
        std::format("Each photo's size in pixels (default: {}x{})", PhotoSize().width, PhotoSize().height),
        "WxH"},
       {"--crops",
        "Make DIR a workspace of aligned crops, split and ready to train on, instead of writing JPEGs"}},
      [](const Invocation& call) {
        const GenerateSummary summary = generate(call);
        return Outcome{summary, summary_text(summary)};
      }};
}

}  // namespace clinicface::cli
