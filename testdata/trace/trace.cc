// Traces rays into a fixed scene, under the validation layers, for a shader that checks itself as
// intrinsics/expect.hlsli says.
//
//   trace MODULE.spv COUNT ENTRY [GROUP...]
//
// ENTRY is a compute shader, of which COUNT groups run, or a ray generation shader, which is
// launched COUNT x 2 x 1 times. A group is the names of its shaders, joined by `+`; the groups of
// each kind make its table. In the record of the n-th group, ENTRY being the first, the words are
// 100n, 100n + 1, and so on.

#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "pipeline/execute/device/bindings.h"
#include "pipeline/execute/device/dispatch.h"
#include "testdata/trace/scene.h"

namespace weft::device {
namespace {

using Group = VkRayTracingShaderGroupCreateInfoKHR;
using Model = spv::ExecutionModel;

constexpr uint32_t kRecordBytes = 128;  // with the handle; a multiple of any alignment

enum Table : uint8_t { kGeneration, kMiss, kHit, kCallable, kTables };

struct Role {
  Model model;
  VkShaderStageFlagBits stage;
  Table table;
  uint32_t Group::* shader;
};

constexpr Role kRoles[] = {
    {Model::RayGenerationKHR, VK_SHADER_STAGE_RAYGEN_BIT_KHR, kGeneration, &Group::generalShader},
    {Model::MissKHR, VK_SHADER_STAGE_MISS_BIT_KHR, kMiss, &Group::generalShader},
    {Model::CallableKHR, VK_SHADER_STAGE_CALLABLE_BIT_KHR, kCallable, &Group::generalShader},
    {Model::ClosestHitKHR, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, kHit, &Group::closestHitShader},
    {Model::AnyHitKHR, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, kHit, &Group::anyHitShader},
    {Model::IntersectionKHR, VK_SHADER_STAGE_INTERSECTION_BIT_KHR, kHit,
     &Group::intersectionShader}};

class Pipeline {
 public:
  Pipeline(Session& session, const Job& job, llvm::ArrayRef<uint32_t> words, Bindings& bindings)
      : session_(session), job_(job), bindings_(bindings), module_(session.CreateShader(words)) {}

  void AddGroup(llvm::StringRef names) {
    Group group = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR};
    for (const Role& role : kRoles) group.*role.shader = VK_SHADER_UNUSED_KHR;
    Table table = kGeneration;
    for (const llvm::StringRef name : llvm::split(names, '+')) {
      const auto& entries = job_.reflection.entry_points;
      const auto entry = std::ranges::find(entries, name, &spirv::EntryPoint::name);
      const Role* role = entry == entries.end()
                             ? std::end(kRoles)
                             : std::ranges::find(kRoles, entry->model, &Role::model);
      if (role == std::end(kRoles)) return session_.Fail("there is no ray tracing shader " + name);
      group.*role->shader = stages_.size();
      table = role->table;
      stages_.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                         .pNext = bindings_.layout().for_stages,
                         .stage = role->stage,
                         .module = module_,
                         .pName = entry->name.c_str()});
    }
    if (table == kHit) {
      group.type = group.intersectionShader == VK_SHADER_UNUSED_KHR
                       ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                       : VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
    }
    tables_[table].push_back(groups_.size());
    groups_.push_back(group);
  }

  llvm::Error Launch(uint32_t width) {
    const VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .pNext = bindings_.layout().for_pipeline,
        .stageCount = static_cast<uint32_t>(stages_.size()),
        .pStages = stages_.data(),
        .groupCount = static_cast<uint32_t>(groups_.size()),
        .pGroups = groups_.data(),
        .maxPipelineRayRecursionDepth = 3,
        .layout = bindings_.layout().handle};
    if (!session_.Require(VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME)) return session_.Status();
    session_.Check(
        WEFT_VK(session_, vkCreateRayTracingPipelinesKHR)(
            session_.device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_),
        "vkCreateRayTracingPipelinesKHR");
    session_.Own("vkDestroyPipeline", pipeline_);
    std::array<VkStridedDeviceAddressRegionKHR, kTables> regions;
    for (auto [region, table] : llvm::zip(regions, tables_)) region = WriteTable(table);
    if (!session_.ok()) return session_.Status();

    bindings_.Bind(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    WEFT_VK(session_, vkCmdBindPipeline)(session_.commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR,
                                         pipeline_);
    WEFT_VK(session_, vkCmdTraceRaysKHR)(session_.commands, &regions[kGeneration], &regions[kMiss],
                                         &regions[kHit], &regions[kCallable], width, 2, 1);
    return bindings_.Finish();
  }

 private:
  VkStridedDeviceAddressRegionKHR WriteTable(llvm::ArrayRef<uint32_t> groups) {
    constexpr uint32_t kHandleBytes = 32;  // on every device
    const size_t size = groups.size() * kRecordBytes;
    const Buffer buffer = session_.CreateBuffer(std::vector<uint8_t>(size + kRecordBytes),
                                                VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    if (groups.empty() || !session_.ok()) return {};
    const VkDeviceAddress start = llvm::alignTo(buffer.address, kRecordBytes);
    for (const auto [index, group] : llvm::enumerate(groups)) {
      uint8_t* record = buffer.bytes + (start - buffer.address) + index * kRecordBytes;
      session_.Check(WEFT_VK(session_, vkGetRayTracingShaderGroupHandlesKHR)(
                         session_.device, pipeline_, group, 1, kHandleBytes, record),
                     "vkGetRayTracingShaderGroupHandlesKHR");
      std::array<uint32_t, (kRecordBytes - kHandleBytes) / sizeof(uint32_t)> data;
      std::iota(data.begin(), data.end(), 100 * (group + 1));
      std::memcpy(record + kHandleBytes, &data, sizeof data);
    }
    return {start, kRecordBytes, size};
  }

  Session& session_;
  const Job& job_;
  Bindings& bindings_;
  VkShaderModule module_;
  std::vector<VkPipelineShaderStageCreateInfo> stages_;
  std::vector<Group> groups_;
  std::array<std::vector<uint32_t>, kTables> tables_;  // of groups
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

llvm::Error Trace(Job& job, llvm::ArrayRef<uint32_t> words, llvm::ArrayRef<const char*> groups) {
  // Lavapipe compiles the shaders only as it runs them, which takes long on a busy machine.
  Session session({.timeout = 300, .validate = true});
  if (!session.ok()) return session.Status();
  if (llvm::is_contained(job.reflection.capabilities, spv::Capability::ShaderInvocationReorderEXT))
    session.Require(VK_EXT_RAY_TRACING_INVOCATION_REORDER_EXTENSION_NAME);
  Bindings bindings(session, job, BuildScene(session));
  if (!session.ok()) return session.Status();
  if (job.entry_point->model == Model::GLCompute) return Dispatch(session, bindings, job, words);
  Pipeline pipeline(session, job, words, bindings);
  for (const char* group : groups) pipeline.AddGroup(group);
  return pipeline.Launch(job.groups[0]);
}

}  // namespace
}  // namespace weft::device

int main(int argc, const char** argv) {
  const llvm::ExitOnError check("trace: ");
  uint32_t count = 0;
  if (argc < 4 || !llvm::to_integer(argv[2], count))
    check(llvm::createStringError("usage: trace MODULE.spv COUNT ENTRY [GROUP...]"));
  const auto file = check(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(argv[1])));
  std::vector<uint32_t> words(file->getBufferSize() / sizeof(uint32_t));
  std::memcpy(words.data(), file->getBufferStart(), words.size() * sizeof(uint32_t));

  weft::Job job = check(weft::Job::Create(words, argv[3]));
  job.groups = {count, 1, 1};
  check(job.Set("Failed", "-1"));
  check(weft::device::Trace(job, words, {argv + 3, argv + argc}));
  check(job.Expect("Failed", "0"));
  return 0;
}
