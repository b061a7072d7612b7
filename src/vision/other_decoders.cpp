#include <memory>
#include <new>
#include <vector>

#include <libheif/heif.h>
#include <opencv2/imgcodecs.hpp>

#include "decoders.h"

namespace clinicface {
namespace {

void check(const heif_error& error, Rejection reason) {
  if (error.subcode == heif_suberror_Security_limit_exceeded) throw BadPhoto{Rejection::too_large};
  if (error.subcode == heif_suberror_End_of_data) throw BadPhoto{Rejection::cut_off};
  if (error.code == heif_error_Memory_allocation_error && error.subcode == heif_suberror_Unspecified)
    throw std::bad_alloc();
  if (error.code != heif_error_Ok) throw BadPhoto{reason};
}

template <typename Object, typename Release>
auto owned(Object* object, Release release) {
  return std::unique_ptr<Object, Release>(object, release);
}

cv::Mat decode_heif(std::string_view bytes) {
  const auto context = owned(heif_context_alloc(), heif_context_free);
  heif_context_set_max_decoding_threads(context.get(), 0);
  check(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr),
        Rejection::not_a_photo);
  heif_image_handle* handle = nullptr;
  check(heif_context_get_primary_image_handle(context.get(), &handle), Rejection::not_a_photo);
  const auto handle_owner = owned(handle, heif_image_handle_release);
  require_allowed_size(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle));

  heif_image* image = nullptr;
  check(heif_decode_image(handle, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGB, nullptr),
        Rejection::cut_off);
  const auto image_owner = owned(image, heif_image_release);
  int row_bytes = 0;
  std::uint8_t* pixels = heif_image_get_plane(image, heif_channel_interleaved, &row_bytes);
  return cv::Mat(heif_image_get_height(image, heif_channel_interleaved),
                 heif_image_get_width(image, heif_channel_interleaved), CV_8UC3, pixels, row_bytes)
      .clone();
}

/// Learns an image's size between OpenCV's reading of the header and of the pixels, for every format.
/// OpenCV has no call for that, and answers an exception here by allocating elsewhere. It does check
/// the steps that it gets back, so a wrong step is what stops a decode.
class SizeGate : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, std::size_t* steps,
                         cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
    pixels_ = static_cast<std::size_t>(sizes[0]) * sizes[1];
    if (pixels_ <= max_photo_pixels)
      return standard_->allocate(dims, sizes, type, data, steps, access, usage);
    const std::vector<int> one_pixel(dims, 1);
    cv::UMatData* memory = standard_->allocate(dims, one_pixel.data(), type, data, steps, access, usage);
    steps[dims - 1] = 0;
    // OpenCV gives up before it counts the image's reference, and would then never free it.
    memory->refcount = 1;
    return memory;
  }
  bool allocate(cv::UMatData* memory, cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
    return standard_->allocate(memory, access, usage);
  }
  void deallocate(cv::UMatData* memory) const override { standard_->deallocate(memory); }

  /// 0 when no header was understood.
  std::size_t pixels() const { return pixels_; }

 private:
  cv::MatAllocator* standard_ = cv::Mat::getStdAllocator();
  mutable std::size_t pixels_ = 0;
};

cv::Mat decode_with_opencv(std::string_view bytes) {
  SizeGate gate;
  cv::Mat target;
  target.allocator = &gate;
  try {
    const cv::_InputArray buffer(reinterpret_cast<const uchar*>(bytes.data()),
                                 static_cast<int>(bytes.size()));
    cv::Mat image = cv::imdecode(buffer, cv::IMREAD_COLOR_RGB, &target);
    image.allocator = nullptr;
    if (image.type() == CV_8UC3 && !image.empty()) return image;
  } catch (const cv::Exception& error) {
    const bool past_opencv_limit = error.err.find("CV_IO_MAX_IMAGE") != std::string::npos;
    if (past_opencv_limit || gate.pixels() > max_photo_pixels) throw BadPhoto{Rejection::too_large};
    if (error.code == cv::Error::StsNoMem) throw std::bad_alloc();
  }
  throw BadPhoto{gate.pixels() > 0 ? Rejection::cut_off : Rejection::not_a_photo};
}

constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

std::size_t big_endian(std::string_view bytes) {
  std::size_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

/// Under OpenCV, libpng prints a line of its own on meeting the end of a file. So the chunks, each a length,
/// a name, the data and a checksum, are first followed to the last one.
void require_whole_png(std::string_view chunks) {
  constexpr std::size_t frame_bytes = 12;
  while (chunks.size() >= frame_bytes) {
    const std::size_t length = big_endian(chunks.substr(0, 4));
    const std::string_view name = chunks.substr(4, 4);
    if (name == "IEND") return;
    if (length > chunks.size() - frame_bytes) break;
    if (name == "IHDR")
      require_allowed_size(big_endian(chunks.substr(8, 4)), big_endian(chunks.substr(12, 4)));
    chunks.remove_prefix(frame_bytes + length);
  }
  throw BadPhoto{Rejection::cut_off};
}

}  // namespace

cv::Mat decode_other(std::string_view bytes) {
  if (bytes.starts_with(png_signature)) require_whole_png(bytes.substr(png_signature.size()));
  const bool is_heif = bytes.size() > 8 && bytes.substr(4, 4) == "ftyp";
  return is_heif ? decode_heif(bytes) : decode_with_opencv(bytes);
}

}  // namespace clinicface
