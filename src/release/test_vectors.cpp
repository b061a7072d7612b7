#include "clinicface/release/test_vectors.h"

#include <iterator>
#include <sstream>

#include "clinicface/core/template_rule.h"
#include "clinicface/release/agreement.h"

namespace clinicface {
namespace {

/// Each processor rounds int8's activations a little differently.
double least_cosine_for(ModelFormat format) {
  if (format == ModelFormat::int8) return 0.99;
  return format == ModelFormat::float16 ? 0.999 : 0.9999;
}

fs::path file_in(const fs::path& folder, std::size_t index, std::string_view part) {
  return folder / std::format("{}.{}", index + 1, part);
}

fs::path embedding_file(const fs::path& folder, std::size_t index, ModelFormat format) {
  return file_in(folder, index, format == ModelFormat::int8 ? "embedding.int8.txt" : "embedding.txt");
}

std::string ppm_header(int width, int height) { return std::format("P6\n{} {}\n255\n", width, height); }

/// PNG for phones, and PPM for programs that have no decoder.
void write_picture(const fs::path& stem, const RgbView& image, const PngEncoder& encode_png) {
  const std::span pixels(image.pixels, image.row_bytes * image.height);
  write_file(fs::path(stem) += ".ppm", ppm_header(image.width, image.height).append(bytes_of(pixels)));
  write_file(fs::path(stem) += ".png", encode_png(image));
}

[[noreturn]] void refuse(const fs::path& path) {
  throw InputError("{} is not as `export` writes it. Copy the bundle again, or run `export`.", path.string());
}

/// The pixels within `bytes`, which are those of a PPM file.
RgbView parse_ppm(const std::string& bytes, const fs::path& path) {
  RgbView view;
  std::string magic;
  std::istringstream(bytes.substr(0, 32)) >> magic >> view.width >> view.height;
  const std::string header = ppm_header(view.width, view.height);
  view.row_bytes = static_cast<std::size_t>(view.width) * 3;
  if (view.width < 1 || view.height < 1 || !bytes.starts_with(header) ||
      bytes.size() != header.size() + view.row_bytes * view.height) {
    refuse(path);
  }
  view.pixels = reinterpret_cast<const std::uint8_t*>(bytes.data() + header.size());
  return view;
}

template <typename Number>
std::vector<Number> read_numbers(const fs::path& path) {
  std::istringstream text(read_file(path));
  return {std::istream_iterator<Number>(text), {}};
}

Crop cut(const TestPhoto& source, const fs::path& landmarks_file) {
  const std::optional<Similarity> fit = fit_crop_from_photo(order_by_geometry(source.landmarks));
  if (!fit) refuse(landmarks_file);
  Crop crop;
  warp_to_crop(source.photo, *fit, crop);
  return crop;
}

/// Under each rule, the score of the last embedding against a template of the others.
std::string scores_text(const Embeddings& embeddings) {
  std::string text;
  for (const std::string& name : enum_names(TemplateRule{})) {
    const auto rule = parse_enum<TemplateRule>(name);
    const double weight = rule == TemplateRule::ewma ? 0.25 : 0;
    Template enrolled;
    for (std::size_t i = 0; i + 1 < embeddings.size(); ++i)
      add_to_template(enrolled, embeddings[i], rule, weight);
    text += std::format("{} {} {}\n", name, weight, score(enrolled, embeddings[embeddings.size() - 1]));
  }
  return text;
}

}  // namespace

std::vector<Crop> write_test_photos(const fs::path& folder, std::span<const TestPhoto> photos,
                                    const PngEncoder& encode_png) {
  std::vector<Crop> crops;
  for (std::size_t i = 0; i < photos.size(); ++i) {
    std::string points;
    for (const Point& point : photos[i].landmarks) points += std::format("{} {}\n", point.x, point.y);
    write_file(file_in(folder, i, "landmarks.txt"), points);
    write_picture(file_in(folder, i, "photo"), photos[i].photo, encode_png);
    crops.push_back(cut(photos[i], file_in(folder, i, "landmarks.txt")));
    write_picture(file_in(folder, i, "crop"), view_of(crops[i]), encode_png);
  }
  return crops;
}

void write_test_embeddings(const fs::path& folder, ModelFormat format, const Embeddings& embeddings) {
  for (std::size_t i = 0; i < embeddings.size(); ++i) {
    std::string text;
    for (const float value : embeddings[i]) text += std::format("{}\n", value);
    write_file(embedding_file(folder, i, format), text);
  }
  if (format != ModelFormat::int8) write_file(folder / "scores.txt", scores_text(embeddings));
}

std::vector<Crop> recut_test_crops(const fs::path& folder) {
  std::vector<Crop> crops;
  for (std::size_t i = 0; i < test_vector_count; ++i) {
    const fs::path photo_file = file_in(folder, i, "photo.ppm");
    const fs::path landmarks_file = file_in(folder, i, "landmarks.txt");
    const fs::path crop_file = file_in(folder, i, "crop.ppm");
    const std::string photo = read_file(photo_file);
    TestPhoto source{parse_ppm(photo, photo_file)};
    const std::vector<double> numbers = read_numbers<double>(landmarks_file);
    if (numbers.size() != 2 * source.landmarks.size()) refuse(landmarks_file);
    for (std::size_t p = 0; p < source.landmarks.size(); ++p)
      source.landmarks[p] = {numbers[2 * p], numbers[2 * p + 1]};
    crops.push_back(cut(source, landmarks_file));

    const std::string stored = read_file(crop_file);
    const RgbView expected = parse_ppm(stored, crop_file);
    // A processor that fuses multiplication and addition may round a pixel the other way.
    if (!std::ranges::equal(crops.back(), std::span(expected.pixels, expected.row_bytes * expected.height),
                            [](int a, int b) { return std::abs(a - b) <= 1; })) {
      throw InputError("{} is not the crop that its photo and landmarks give here. Run `export` again.",
                       crop_file.string());
    }
  }
  return crops;
}

VectorCheck check_test_embeddings(const fs::path& folder, ModelFormat format, std::span<const Crop> crops,
                                  const EmbedFunction& embed) {
  const std::vector<CropView> views(crops.begin(), crops.end());
  Embeddings expected;
  for (std::size_t i = 0; i < views.size(); ++i)
    expected.push_back(read_numbers<float>(embedding_file(folder, i, format)));
  const double least = measure_agreement(expected, embed(views)).least;
  return {least, least >= least_cosine_for(format)};
}

}  // namespace clinicface
