// Safetensors files, and their headers alone, so that a change of length gets past the first check.
#include "clinicface/network/safetensors.h"

#include <algorithm>

#include "harness.h"
#include "support/formats.h"

namespace clinicface::fuzz {
namespace {

void read(std::string_view bytes) {
  const TensorFile file = read_safetensors(scratch().write("given", bytes));
  for (const auto& [name, tensor] : file.weights) {
    expect(element_count(tensor.shape) == tensor.values.size() &&
               std::ranges::all_of(tensor.shape, [](std::int64_t side) { return side >= 0; }),
           "a tensor fits its shape");
  }
  write_safetensors(scratch() / "copy", file.weights, file.metadata);
  const TensorFile copy = read_back([] { return read_safetensors(scratch() / "copy"); });
  expect(copy.has_checksum && copy.metadata == file.metadata &&
             fingerprint_of(copy.weights) == fingerprint_of(file.weights),
         "tensors read back as they were written");
}

std::string with_data(std::string_view header) {
  return test::safetensors_file(header, std::string(32, '<'));
}

}  // namespace

std::vector<Parser> make_parsers() {
  const std::string header = R"({"__metadata__":{"format":"pt"},
"a":{"dtype":"F32","shape":[2,2],"data_offsets":[0,16]},
"b":{"dtype":"F16","shape":[3],"data_offsets":[16,22]},
"c":{"dtype":"BF16","shape":[],"data_offsets":[22,24]},
"n":{"dtype":"I64","shape":[1],"data_offsets":[24,32]}})";
  write_safetensors(scratch() / "seed", {{"a", {{2, 1}, {1, -2}}}}, {{"note", "text"}});
  return {{"file", {read_file(scratch() / "seed"), with_data(header)}, read},
          {"header", {header}, [](std::string_view text) { read(with_data(text)); }}};
}

}  // namespace clinicface::fuzz
