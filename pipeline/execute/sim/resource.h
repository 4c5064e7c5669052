// What a job gives a shader or gets from it, as bytes with a type.

#ifndef PIPELINE_EXECUTE_SIM_RESOURCE_H_
#define PIPELINE_EXECUTE_SIM_RESOURCE_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/spirv/reflection.h"

namespace weft {

inline constexpr uint64_t kMaxResourceBytes = 1 << 28;

// The enumerators have Vulkan's values.
struct Sampler {
  enum class Filter : uint8_t { kNearest, kLinear };
  enum class Address : uint8_t { kWrap, kMirror, kClamp, kBorder };
  enum class Comparison : uint8_t { kLess = 1, kLessEqual = 3, kGreater = 4, kGreaterEqual = 6 };

  // From words such as "linear,wrap".
  static llvm::Expected<Sampler> Parse(llvm::StringRef words);

  Filter filter = Filter::kNearest;
  Filter mip_filter = Filter::kNearest;
  Address address = Address::kClamp;  // the border is transparent black
  std::optional<Comparison> comparison = {};
  bool normalized = true;  // whether coordinates go from 0 to 1, or count texels
};

// A descriptor, the push constants or a specialization constant; or a stage variable, a parameter
// or the returned value, with an element for each thread.
struct Resource {
  using Extent = std::array<uint32_t, 3>;

  // The heap or none, the set, the binding and the element.
  using Slot = std::tuple<std::optional<spv::BuiltIn>, uint32_t, uint32_t, uint32_t>;
  // Whether the shader takes this element of a heap as this type.
  enum class Taken : uint8_t { kNo, kPerhaps, kYes };

  struct Level {
    Extent extent;
    uint64_t first;  // texel
  };

  Slot slot() const { return {variable.heap, variable.set, variable.binding, element}; }
  spirv::Place Contents() const { return {type}; }
  uint64_t ScalarCount() const;
  uint64_t Read(const spirv::Place& scalar) const;
  void Write(const spirv::Place& scalar, uint64_t bits);
  // The scalar at a byte offset, as the source would write it: "Bodies[3].position.x".
  std::string NameAt(uint64_t offset) const;

  // The type of an image, also if it is combined with a sampler; or null.
  const spirv::Type* Image() const;
  // The level past the last starts where the texels end.
  Level LevelAt(uint32_t level) const;
  // How many levels it takes to get down to one texel.
  uint32_t MostLevels() const;
  // Makes each level from `first` on the average of the one before.
  void ComputeLevels(uint32_t first);

  std::string name;  // "Out", "Textures[2]", "return"
  spirv::Variable variable;
  uint32_t element = 0;                         // in an array of descriptors
  const spirv::Type* type = nullptr;            // of the contents: for an image, an array of texels
  std::shared_ptr<std::vector<uint8_t>> bytes;  // one for all buffers at the same descriptor
  Extent extent = {1, 1, 1};  // of an image or a picture; layers follow the last dimension
  uint32_t levels = 1;        // which follow each other, each with all its layers
  Sampler sampler;
  bool is_set = false;
  Taken taken = Taken::kYes;
};

// The axes that an image has besides its layers.
size_t DimensionsOf(const spirv::ImageTraits& image);

// The runtime array that a type ends with, if any.
std::optional<spirv::Place> OpenEnd(spirv::Place place);
// The scalars of a place in a resource of so many bytes.
uint64_t CountScalars(const spirv::Place& place, uint64_t bytes);
// The bytes of a type whose runtime array has so many elements.
uint64_t SizeWith(const spirv::Type& type, uint64_t elements);
// The way to the scalar at a byte offset: "[3].position.x".
std::string PathAt(const spirv::Type& type, uint64_t offset);

}  // namespace weft

#endif  // PIPELINE_EXECUTE_SIM_RESOURCE_H_
