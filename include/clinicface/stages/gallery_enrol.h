#pragma once

#include <string>
#include <vector>

#include "clinicface/intake/table_options.h"
#include "clinicface/stages/gallery_lookup.h"

namespace clinicface {

/// One patient's visit, as it is typed on the command line.
struct SingleVisit {
  PatientCard card;
  Date date;
  /// The family withdrew, and has agreed again.
  bool consented_again = false;
};

struct EnrolRequest {
  /// With `visit`: photos, or folders of them. Without: whatever `prepare` takes.
  std::vector<fs::path> photos;
  std::optional<SingleVisit> visit;
  TableOptions table;
  /// The table's column of names, or "" to find it by its usual spellings.
  std::string name_column;
  /// The detector is the bundle's, whatever this says.
  FaceOptions faces;
  /// A person has checked every photo, so none is held.
  bool confirmed = false;
};

struct RejectedPhoto {
  std::string photo;
  std::string patient;
  std::string reason;
};
CLINICFACE_JSON(RejectedPhoto, photo, patient, reason)

/// `photos` is the sum of `added`, `held`, `unchanged` and the number rejected.
struct EnrolSummary {
  std::size_t photos = 0;
  std::size_t added = 0;
  std::size_t held = 0;
  std::size_t unchanged = 0;
  std::size_t new_patients = 0;
  /// In the gallery, afterwards.
  std::size_t patients = 0;
  /// A withdrawn patient's are listed without photo or id.
  std::vector<RejectedPhoto> rejected;
};
CLINICFACE_JSON(EnrolSummary, photos, added, held, unchanged, new_patients, patients, rejected)

/// Adds each patient's photos in time order, and saves as it goes: after a kill, the same call carries on.
/// Throws an InputError when every photo is rejected.
EnrolSummary enrol_in_gallery(const GalleryAccess& access, const EnrolRequest& request,
                              const GalleryOptions& options, const Runtime& runtime);

/// Some of a patient's photos: those of a number, those of a day, or with neither the command's default.
struct PhotoChoice {
  std::string patient;
  std::optional<int> number;
  std::optional<Date> date;
};

/// Lets held photos into the templates, by default all of the patient's, and for the patient "" everyone's.
/// Returns their number.
std::size_t confirm_held_photos(const GalleryAccess& access, const PhotoChoice& choice);

struct UndoneVisit {
  std::string patient;
  std::vector<PhotoView> removed;
  /// With none, the patient has left the gallery.
  std::size_t photos_left = 0;
};
CLINICFACE_JSON(UndoneVisit, patient, removed, photos_left)

/// Removes photos, confirmed or held: by default those of the visit that was enrolled last.
UndoneVisit undo_visit(const GalleryAccess& access, const PhotoChoice& choice);

}  // namespace clinicface
