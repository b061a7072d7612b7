// NumPy's arrays, and their headers alone, so that a change of length gets past the first check.
#include "clinicface/dataset/npy.h"

#include "harness.h"
#include "support/formats.h"

namespace clinicface::fuzz {
namespace {

void read(std::string_view bytes) {
  const Embeddings vectors = read_npy(scratch().write("given.npy", bytes));
  expect(vectors.width > 0 && vectors.values.size() % vectors.width == 0, "an array has whole rows");
  write_npy(scratch() / "copy.npy", vectors);
  const Embeddings copy = read_back([] { return read_npy(scratch() / "copy.npy"); });
  expect(copy.width == vectors.width && bytes_of(copy.values) == bytes_of(vectors.values),
         "an array reads back as it was written");
}

std::string with_data(std::string_view header) { return test::npy_file(header, std::string(48, '<')); }

}  // namespace

std::vector<Parser> make_parsers() {
  const std::vector<std::string> headers{"{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3), }\n",
                                         "{'descr': '<f2', 'fortran_order': False, 'shape': (6, 4), }\n"};
  write_npy(scratch() / "seed.npy", {2, {1, 2, 3, 4}});
  return {{"file", {read_file(scratch() / "seed.npy"), with_data(headers[0]), with_data(headers[1])}, read},
          {"header", headers, [](std::string_view text) { read(with_data(text)); }}};
}

}  // namespace clinicface::fuzz
