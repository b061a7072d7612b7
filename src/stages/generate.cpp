#include "clinicface/stages/generate.h"

#include <algorithm>
#include <fstream>

#include "clinicface/core/csv.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/progress.h"
#include "clinicface/core/staging.h"
#include "clinicface/vision/image.h"
#include "generated_truth.h"

namespace clinicface {
namespace {

constexpr int clinic_format = 1;
constexpr const char* marker_name = "generated.json";
constexpr int least_side = 64;
constexpr int greatest_side = 10'000;
/// A little more than these JPEGs take.
constexpr double bytes_per_pixel = 0.25;

std::string visits_csv(const Clinic& clinic) {
  CsvWriter csv;
  csv.texts(std::vector<std::string>{"photo", "patient", "date", "name", "sex", "age_band", "site"})
      .end_row();
  for (const ClinicPhoto& photo : clinic.photos) {
    const Child& child = clinic.children[photo.child];
    const Registration& filed = clinic.filed_under(photo);
    csv.texts(std::array{photo.file, filed.id, iso_date(photo.date), filed.name, child.sex, child.age_band,
                         child.site})
        .end_row();
  }
  return csv.str();
}

std::string truth_csv(const Clinic& clinic, std::span<const Landmarks> landmarks) {
  CsvWriter csv;
  csv.text("photo").text("child").text("defect");
  for (const std::string point : {"left_eye", "right_eye", "nose", "left_mouth", "right_mouth"})
    csv.text(point + "_x").text(point + "_y");
  csv.end_row();
  for (std::size_t i = 0; i < clinic.photos.size(); ++i) {
    const ClinicPhoto& photo = clinic.photos[i];
    csv.text(photo.file).text(clinic.children[photo.child].first.id).text(enum_name(photo.defect));
    for (const Point& point : landmarks[i])
      csv.number(static_cast<float>(point.x)).number(static_cast<float>(point.y));
    csv.end_row();
  }
  return csv.str();
}

std::vector<Landmarks> write_photos(const fs::path& folder, const Clinic& clinic, PhotoSize size,
                                    int threads) {
  std::vector<Landmarks> landmarks(clinic.photos.size());
  Progress progress("Drawing", clinic.photos.size());
  parallel_for(clinic.photos.size(), threads, [&](std::size_t index, int) {
    const DrawnPhoto photo = draw_photo(clinic, index, size);
    landmarks[index] = photo.landmarks;
    std::string jpeg = encode_jpeg(photo.view());
    if (clinic.photos[index].defect == Defect::cut_off) jpeg.resize(jpeg.size() / 2);
    // Flushing each file to the disk would take longer than drawing it. The marker says when all are there.
    const fs::path file = folder / clinic.photos[index].file;
    make_folder(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << jpeg << std::flush)) {
      throw InputError("cannot write {}. Check the free space and the permissions.", file.string());
    }
    progress.advance();
  });
  return landmarks;
}

/// The fingerprint of the clinic in the folder, or "" when it holds none or an unfinished one.
std::string claim_folder(const fs::path& folder) {
  if (fs::exists(folder / marker_name))
    return read_versioned_json(folder / marker_name, clinic_format).value("fingerprint", "");
  make_folder(folder);
  fs::remove(folder / marker_name += ".part");
  if (!fs::is_empty(folder))
    throw InputError("{} holds other files and is not a generated clinic. Give a new or empty folder.",
                     folder.string());
  write_json(folder / marker_name, {{"format", clinic_format}});
  return "";
}

}  // namespace

GenerateSummary generate_clinic(const fs::path& folder, const ClinicOptions& options, PhotoSize size,
                                const Runtime& runtime) {
  if (std::min(size.width, size.height) < least_side || std::max(size.width, size.height) > greatest_side) {
    throw InputError("a generated photo has from {} to {} pixels each way, not {}x{}.", least_side,
                     greatest_side, size.width, size.height);
  }
  const Clinic clinic = plan_clinic(options);
  const std::vector<Link> links = true_links(clinic);
  const std::string visits = visits_csv(clinic);
  GenerateSummary summary = summary_of(clinic, folder / "visits.csv", folder / "links.csv");

  // One photo's pixels stand for the size and for the way of drawing.
  Fingerprint parts;
  parts.add(clinic.seed)
      .add(visits)
      .add(links_csv(links))
      .add(summary.bad_photos)
      .add(bytes_of(draw_photo(clinic, 0, size).pixels));
  const auto present = [&folder](const ClinicPhoto& photo) { return fs::exists(folder / photo.file); };
  summary.up_to_date = claim_folder(folder) == parts.hex() && fs::exists(summary.table) &&
                       fs::exists(summary.links) && std::ranges::all_of(clinic.photos, present);
  if (summary.up_to_date) return summary;

  require_disk_space(folder,
                     static_cast<std::size_t>(bytes_per_pixel * size.width * size.height) * summary.photos,
                     "the generated photos");
  const StagingFolder staged(folder / "drawing");
  const std::vector<Landmarks> landmarks = write_photos(staged.path, clinic, size, runtime.threads);
  write_file(staged.path / "truth.csv", truth_csv(clinic, landmarks));
  write_file(staged.path / "links.csv", links_csv(links));
  write_file(staged.path / "visits.csv", visits);
  write_json(staged.path / marker_name, {{"format", clinic_format}, {"fingerprint", parts.hex()}});
  // An earlier clinic has been whole until here. Without its table, a mixture is never taken for one.
  fs::remove(summary.table);
  replace_folder(staged.path / "photos", folder / "photos");
  for (const char* name : {"truth.csv", "links.csv", marker_name, "visits.csv"})
    fs::rename(staged.path / name, folder / name);
  return summary;
}

}  // namespace clinicface
