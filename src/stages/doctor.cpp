#include "clinicface/stages/doctor.h"

#include <Eigen/Version>

#include "clinicface/backend/inference.h"
#include "clinicface/core/build.h"
#include "clinicface/core/files.h"
#include "clinicface/core/version.h"
#include "clinicface/pretrained/files.h"

namespace clinicface {
namespace {

PretrainedStatus status_of(std::string name, PretrainedFile file, const Runtime& runtime) {
  try {
    if (const auto path = locate(publication_of(file), runtime.model_folders))
      return {std::move(name), path->string()};
    return {std::move(name), "",
            (is_trainer_build ? "not here; get it from " : "not here yet; it will be downloaded from ") +
                publication_of(file).address};
  } catch (const InputError& error) {
    return {std::move(name), "", error.what()};
  }
}

}  // namespace

Json library_versions() {
  Json versions{
      {"clinicface", version()},
      {"libtorch", libtorch_version()},
      {"eigen", std::format("{}.{}.{}", EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION, EIGEN_PATCH_VERSION)}};
#ifndef CLINICFACE_TRAINER
  versions.update({{"onnx", CLINICFACE_ONNX_VERSION}, {"opencv", CLINICFACE_OPENCV_VERSION}});
#endif
  return versions;
}

DoctorSummary doctor(const fs::path& folder, const Runtime& runtime) {
  return {library_versions(),
          resolve_device(runtime.device),
          runtime.threads,
          has_fast_bfloat16(runtime.device),
          {status_of("FaceNet", PretrainedFile::facenet, runtime),
           status_of("YuNet", PretrainedFile::yunet, runtime)},
          fs::space(folder).available};
}

}  // namespace clinicface
