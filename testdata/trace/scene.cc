#include "testdata/trace/scene.h"

#include <cstdint>
#include <vector>

#include "llvm/Support/MathExtras.h"

namespace weft::device {
namespace {

constexpr uint32_t kTriangles = 2;
using Triangles = float[kTriangles][3][3];

constexpr Triangles kOpaque = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                               {{1, 0, 1}, {2, 0, 1}, {1, 1, 1}}};
constexpr Triangles kPanes = {{{2, 0, 0}, {2, 1, 0}, {3, 0, 0}}, {{2, 0, 1}, {3, 0, 1}, {2, 1, 1}}};
constexpr VkAabbPositionsKHR kBoxes[] = {{0, 0, 0, 1, 1, 1}, {1, 0, 0, 2, 1, 1}};
constexpr VkDeviceSize kAlignment = 256;  // no device may ask for more

struct Geometry {
  VkGeometryTypeKHR type;
  VkAccelerationStructureGeometryDataKHR data;
  uint32_t count;
  VkGeometryFlagsKHR flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR;
};

template <typename Array>
VkDeviceOrHostAddressConstKHR Upload(Session& session, const Array& array) {
  const Buffer buffer =
      session.CreateBuffer({reinterpret_cast<const uint8_t*>(&array), sizeof array},
                           VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
  return {buffer.address};
}

Geometry OfTriangles(Session& session, const Triangles& triangles) {
  return {
      VK_GEOMETRY_TYPE_TRIANGLES_KHR,
      {.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                     .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                     .vertexData = Upload(session, triangles),
                     .vertexStride = sizeof triangles[0][0],
                     .maxVertex = 3 * kTriangles - 1,
                     .indexType = VK_INDEX_TYPE_NONE_KHR}},
      kTriangles};
}

AccelerationStructure Build(Session& session, llvm::ArrayRef<Geometry> parts) {
  std::vector<VkAccelerationStructureGeometryKHR> geometries;
  std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges;
  std::vector<uint32_t> counts;
  for (const Geometry& part : parts) {
    geometries.push_back({VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr, part.type,
                          part.data, part.flags});
    ranges.push_back({.primitiveCount = part.count});
    counts.push_back(part.count);
  }
  VkAccelerationStructureBuildGeometryInfoKHR build = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
      .type = parts.front().type == VK_GEOMETRY_TYPE_INSTANCES_KHR
                  ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                  : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
      .geometryCount = static_cast<uint32_t>(parts.size()),
      .pGeometries = geometries.data()};
  if (session.Has(VK_KHR_RAY_TRACING_POSITION_FETCH_EXTENSION_NAME))
    build.flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_DATA_ACCESS_BIT_KHR;
  VkAccelerationStructureBuildSizesInfoKHR sizes = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  WEFT_VK(session, vkGetAccelerationStructureBuildSizesKHR)(
      session.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, counts.data(),
      &sizes);

  const Buffer storage =
      session.CreateBuffer(std::vector<uint8_t>(sizes.accelerationStructureSize),
                           VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
  const Buffer scratch =
      session.CreateBuffer(std::vector<uint8_t>(sizes.buildScratchSize + kAlignment));
  const VkAccelerationStructureCreateInfoKHR info = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
      .buffer = storage.handle,
      .size = storage.size,
      .type = build.type};
  build.dstAccelerationStructure = WEFT_VK_CREATE(session, AccelerationStructureKHR, info);
  build.scratchData.deviceAddress = llvm::alignTo(scratch.address, kAlignment);
  if (!session.ok()) return {};
  const auto* first_range = ranges.data();
  WEFT_VK(session, vkCmdBuildAccelerationStructuresKHR)(session.commands, 1, &build, &first_range);
  session.Synchronize();
  const VkAccelerationStructureDeviceAddressInfoKHR which = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
      .accelerationStructure = build.dstAccelerationStructure};
  return {build.dstAccelerationStructure,
          WEFT_VK(session, vkGetAccelerationStructureDeviceAddressKHR)(session.device, &which)};
}

}  // namespace

AccelerationStructure BuildScene(Session& session) {
  if (!session.Require(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME)) return {};
  Geometry opaque = OfTriangles(session, kOpaque);
  opaque.flags = VK_GEOMETRY_OPAQUE_BIT_KHR;
  const VkDeviceAddress triangles = Build(session, {opaque, OfTriangles(session, kPanes)}).address;
  const VkAccelerationStructureGeometryAabbsDataKHR bounds = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
      .data = Upload(session, kBoxes),
      .stride = sizeof kBoxes[0]};
  const VkDeviceAddress boxes =
      Build(session, Geometry{VK_GEOMETRY_TYPE_AABBS_KHR, {.aabbs = bounds}, std::size(kBoxes)})
          .address;

  // The transform, the ID, the mask, the first hit group, the flags and the geometry.
  const VkAccelerationStructureInstanceKHR instances[] = {
      {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, 10, 1, 0, 0, triangles},
      {{{{1, 0, 0, 0}, {0, 1, 0, 2}, {0, 0, 1, 0}}}, 11, 2, 2, 0, boxes},
      {{{{0, -2, 0, 20}, {1, 0, 0, 5}, {0, 0, 4, 3}}}, 12, 4, 0, 0, triangles}};
  const VkAccelerationStructureGeometryInstancesDataKHR placed = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
      .data = Upload(session, instances)};
  return Build(
      session,
      Geometry{VK_GEOMETRY_TYPE_INSTANCES_KHR, {.instances = placed}, std::size(instances), 0});
}

}  // namespace weft::device
