// libjpeg is called directly because OpenCV hides its warnings, the only sign that a file is cut off.
#include <csetjmp>
#include <cstdio>
#include <new>

#include <jerror.h>
#include <jpeglib.h>

#include "decoders.h"

namespace clinicface {
namespace {

/// A progressive file may hold any number of scans, and each costs a pass over the image.
constexpr int max_scans = 100;
constexpr int exif_marker = JPEG_APP0 + 1;

class JpegReader {
 public:
  explicit JpegReader(std::string_view bytes) : bytes_(bytes) {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = give_up;
    errors_.emit_message = [](j_common_ptr info, int) {
      // Phones set off other warnings, such as stray bytes between markers, with sound photos.
      const int code = info->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
          code == JWRN_MUST_RESYNC) {
        give_up(info);
      }
    };
    progress_.progress_monitor = [](j_common_ptr info) {
      if (reinterpret_cast<j_decompress_ptr>(info)->input_scan_number > max_scans) give_up(info);
    };
  }
  ~JpegReader() { jpeg_destroy_decompress(&info_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  jpeg_decompress_struct& read_header() {
    guarded([this] {
      jpeg_create_decompress(&info_);
      info_.progress = &progress_;
      jpeg_mem_src(&info_, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
      jpeg_save_markers(&info_, exif_marker, 0xFFFF);
      jpeg_read_header(&info_, TRUE);
    });
    require_allowed_size(info_.image_width, info_.image_height);
    return info_;
  }

  /// libjpeg leaves `calls` by a jump when it fails, so they must own nothing.
  template <typename Calls>
  void guarded(const Calls& calls) {
    if (setjmp(escape_) != 0) {
      // That is no fault of the photo, and a rejection would be remembered.
      if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
      throw BadPhoto{Rejection::cut_off};
    }
    calls();
  }

 private:
  [[noreturn]] static void give_up(j_common_ptr info) {
    std::longjmp(static_cast<JpegReader*>(info->client_data)->escape_, 1);
  }

  std::string_view bytes_;
  jpeg_decompress_struct info_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf escape_{};
};

/// The orientation in the first directory of EXIF's TIFF structure, or 1.
int exif_orientation(std::string_view tiff) {
  constexpr std::size_t orientation_tag = 0x0112;
  constexpr std::size_t entry_bytes = 12;
  const auto number = [tiff](std::size_t start, std::size_t length) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < length && start + length <= tiff.size(); ++i) {
      const std::size_t at = start + (tiff.starts_with("II") ? length - 1 - i : i);
      value = value << 8 | static_cast<unsigned char>(tiff[at]);
    }
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0, count = number(directory, 2); i < count; ++i) {
    const std::size_t entry = directory + 2 + i * entry_bytes;
    if (number(entry, 2) != orientation_tag) continue;
    const std::size_t value = number(entry + 8, 2);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
  }
  return 1;
}

cv::Mat rgb_from_inks(const cv::Mat& inks, bool inverted) {
  cv::Mat rgb(inks.size(), CV_8UC3);
  const int flip = inverted ? 0 : 255;
  for (std::size_t i = 0; i < inks.total(); ++i) {
    const uchar* ink = inks.data + 4 * i;
    for (std::size_t c = 0; c < 3; ++c) rgb.data[3 * i + c] = (ink[c] ^ flip) * (ink[3] ^ flip) / 255;
  }
  return rgb;
}

}  // namespace

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8\xFF"); }

JpegHeader read_jpeg_header(std::string_view bytes) {
  constexpr std::string_view exif_prefix("Exif\0\0", 6);
  JpegReader reader(bytes);
  const jpeg_decompress_struct& info = reader.read_header();
  JpegHeader header{cv::Size(static_cast<int>(info.image_width), static_cast<int>(info.image_height))};
  for (const jpeg_marker_struct* marker = info.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (!data.starts_with(exif_prefix)) continue;
    header.orientation = exif_orientation(data.substr(exif_prefix.size()));
    break;
  }
  return header;
}

cv::Mat decode_jpeg(std::string_view bytes, int reduction) {
  JpegReader reader(bytes);
  jpeg_decompress_struct& info = reader.read_header();
  const bool inks = info.num_components == 4;
  info.out_color_space = inks ? JCS_CMYK : JCS_RGB;
  info.scale_denom = reduction;
  reader.guarded([&info] { jpeg_start_decompress(&info); });
  cv::Mat image(static_cast<int>(info.output_height), static_cast<int>(info.output_width),
                inks ? CV_8UC4 : CV_8UC3);
  reader.guarded([&] {
    while (info.output_scanline < info.output_height) {
      JSAMPROW row = image.ptr(static_cast<int>(info.output_scanline));
      jpeg_read_scanlines(&info, &row, 1);
    }
    jpeg_finish_decompress(&info);
  });
  return inks ? rgb_from_inks(image, info.saw_Adobe_marker != 0) : image;
}

}  // namespace clinicface
