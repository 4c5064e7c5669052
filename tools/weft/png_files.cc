#include "tools/weft/png_files.h"

#include <png.h>

#include <cassert>
#include <cstring>
#include <string>
#include <vector>

#include "llvm/Support/Endian.h"
#include "pipeline/support/files.h"

namespace weft {
namespace {

constexpr uint32_t kChannels = 4;
constexpr uint32_t kLongestSide = 8192;

// libpng's simplified reader would convert a file's gamma, which a normal map does not survive.
class Decoder {
 public:
  explicit Decoder(llvm::StringRef bytes) : rest_(bytes) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  llvm::Expected<Picture> Decode() {
    if (!ReadRows()) return llvm::createStringError(error_);
    const bool is_wide = png_get_bit_depth(png_, info_) == 16;
    Picture picture = {png_get_image_width(png_, info_), png_get_image_height(png_, info_),
                       static_cast<uint16_t>(is_wide ? 65535 : 255)};
    const size_t channels = png_get_channels(png_, info_);
    for (const png_byte* row : llvm::ArrayRef(png_get_rows(png_, info_), picture.height)) {
      for (size_t i = 0; i < picture.width * channels; ++i) {
        picture.samples.push_back(is_wide ? llvm::support::endian::read16be(row + 2 * i) : row[i]);
        if (channels < kChannels && i % channels == channels - 1)
          picture.samples.push_back(picture.white);
      }
    }
    return picture;
  }

 private:
  // libpng's errors jump back here, past nothing that has a destructor.
  bool ReadRows() {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_read_fn(png_, this, Read);
    png_set_user_limits(png_, kLongestSide, kLongestSide);
    png_read_png(png_, info_, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_GRAY_TO_RGB, nullptr);
    return true;
  }

  static void Read(png_struct* png, png_byte* data, size_t size) {
    llvm::StringRef& rest = static_cast<Decoder*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "the file ends too soon");
    std::memcpy(data, rest.data(), size);
    rest = rest.drop_front(size);
  }

  static void Fail(png_struct* png, const char* message) {
    static_cast<Decoder*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  llvm::StringRef rest_;
  std::string error_;
  png_struct* png_ =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, this, Fail, [](png_struct*, const char*) {});
  png_info* info_ = png_create_info_struct(png_);
};

}  // namespace

llvm::Expected<Picture> ReadPng(llvm::StringRef path) {
  llvm::Expected<std::string> bytes = ReadFile(path);
  if (!bytes) return bytes.takeError();
  llvm::Expected<Picture> picture = Decoder(*bytes).Decode();
  if (picture) return picture;
  return llvm::createStringError("cannot read '" + path + "' as a PNG of up to 8192x8192: " +
                                 llvm::toString(picture.takeError()));
}

llvm::Expected<std::string> EncodePng(const Picture& picture) {
  assert(picture.white == 255);
  const std::vector<uint8_t> samples(picture.samples.begin(), picture.samples.end());
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = picture.width,
                     .height = picture.height,
                     .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, samples.data(), 0, nullptr) == 0)
    return llvm::createStringError(llvm::Twine("cannot make a PNG: ") + image.message);
  bytes.resize(size);
  return bytes;
}

}  // namespace weft
