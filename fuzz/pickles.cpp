// PyTorch's weight files. A pickle is also given on its own, since a zip's checksum would refuse any change.
#include "clinicface/pretrained/weight_file.h"
#include "harness.h"
#include "support/formats.h"
#include "support/zip.h"

namespace clinicface::fuzz {
namespace {

const std::vector<float> storage{0, 1, 2, 3, 4, 5};

void read(const fs::path& path) {
  for (const auto& [name, tensor] : read_weight_file(path))
    expect(element_count(tensor.shape) == tensor.values.size(), "a tensor fits its shape");
}

fs::path zipped(std::string_view pickle, int method = ZIP_CM_STORE) {
  return test::write_zip(
      scratch() / "zipped.pt",
      {{"model/data.pkl", std::string(pickle)}, {"model/data/0", std::string(bytes_of(storage))}}, method);
}

}  // namespace

std::vector<Parser> make_parsers() {
  const std::vector<std::string> pickles{test::tensor_pickle({3, 2}, {1, 3}), test::tensor_pickle({}, {}),
                                         test::tensor_pickle({2, 1, 2}, {0, 9, 1}, "Half"),
                                         test::tensor_pickle({4}, {2}, "BFloat16")};
  return {{"file",
           {read_file(test::source_file("tests/pretrained/zip-format.pt")),
            read_file(test::source_file("tests/pretrained/pre-zip-format.pt")),
            test::pre_zip_file(pickles[0], storage), read_file(zipped(pickles[0], ZIP_CM_DEFLATE))},
           [](std::string_view bytes) { read(scratch().write("weights.pt", bytes)); }},
          {"pickle in a zip", pickles, [](std::string_view pickle) { read(zipped(pickle)); }}};
}

}  // namespace clinicface::fuzz
