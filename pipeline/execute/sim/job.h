// One run of a shader: the module, how many threads, and the contents of its resources. The
// simulator and a device both run a job in place, so the results are read from it afterwards.
//
//   Job job = *Job::Create(words);
//   job.Set("In", "1,2,3");
//   sim::Run(job);                  // or device::Run(job)
//   job.Expect("Out", "2,4,6");
//
// docs/simulator.md says how names and values are written.

#ifndef PIPELINE_EXECUTE_SIM_JOB_H_
#define PIPELINE_EXECUTE_SIM_JOB_H_

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/execute/sim/resource.h"
#include "pipeline/spirv/module.h"
#include "pipeline/spirv/reflection.h"

namespace weft {

// Red, green, blue and alpha for each pixel, row by row.
struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  uint16_t white = 255;  // or 65535
  std::vector<uint16_t> samples = {};
};

// The pixels that a pixel shader covers, as two triangles that meet along the diagonal from the top
// right. Each input has four elements: at the top left, top right, bottom left and bottom right.
struct Rectangle {
  static constexpr uint32_t kCorners = 4;

  uint32_t width = 1;
  uint32_t height = 1;
  std::optional<std::array<uint32_t, 2>> only = {};  // the one pixel that is wanted; its quad runs
};

class Job {
 public:
  static constexpr double kDefaultTolerance = 1e-5;

  // `function` names an entry point or any function; it may be empty if there is one entry point.
  // Fails unless the module is valid.
  static llvm::Expected<Job> Create(llvm::ArrayRef<uint32_t> words, llvm::StringRef function = "");

  // Whether the module is OpenCL's.
  bool IsKernel() const;

  // Makes a pixel shader's outputs pictures. It comes before any Set().
  llvm::Error Cover(const Rectangle& rectangle);

  llvm::Error Set(llvm::StringRef name, llvm::StringRef values);
  llvm::Expected<std::vector<std::string>> Get(llvm::StringRef name);
  // Compares the first values. Floats may differ by `tolerance`, relative to the larger of the
  // expected value and 1. The error says which value is wrong.
  llvm::Error Expect(llvm::StringRef name, llvm::StringRef values,
                     double tolerance = kDefaultTolerance);
  // A line for each resource that the shader may write.
  std::string Results(llvm::ArrayRef<const Resource*> except = {}) const;
  // The resource that Get() reads.
  llvm::Expected<const Resource*> Result(llvm::StringRef name);

  // The same for images and pictures, whose layers lie below each other. Floats go from 0 to 1, and
  // may differ by `tolerance` besides their rounding. A texture gets all its levels.
  llvm::Error SetPicture(llvm::StringRef name, const Picture& picture);
  llvm::Expected<Picture> GetPicture(llvm::StringRef name);
  llvm::Error ExpectPicture(llvm::StringRef name, const Picture& picture,
                            double tolerance = kDefaultTolerance);

  // Writes the values of the specialization constants into the module. Running a job does this.
  llvm::Error Specialize();

  std::array<uint32_t, 3> groups = {1, 1, 1};  // for a stage without workgroups, threads
  uint32_t wave = 0;                           // lanes; 0 leaves the choice to what runs the job
  std::optional<Rectangle> pixels;             // in place of groups

  // Whether the module has lines only for reports. Those then name ids as they are without lines.
  bool has_added_lines = false;

  spirv::Module module;
  spirv::Reflection reflection;
  spirv::Id function = 0;
  const spirv::EntryPoint* entry_point = nullptr;  // null for a plain function
  std::vector<Resource> resources;

 private:
  // A resource, or one member of it.
  struct Target {
    Resource* resource;
    spirv::Place place;
  };

  // Those that the shader gives an unbounded array of descriptors.
  struct Indices {
    Resource::Taken TakenAt(uint32_t element) const;

    std::set<uint64_t> constants;
    bool is_dynamic = false;
  };

  enum class Use : uint8_t { kFill, kRead };

  llvm::Error ChooseFunction(llvm::StringRef name);
  void AddParameters();
  void AddRecords(const spirv::Node& first);
  void DescribeKernelParameter(const spirv::Definitions& definitions, spirv::Variable& parameter);
  void AddProgramVariables();
  void AddElements(const spirv::Variable& variable);
  void AddResource(const spirv::Variable& variable, uint32_t element);
  void FindViews();
  // Null unless `name` is that of a heap or a view.
  llvm::Expected<const spirv::Variable*> FindView(llvm::StringRef name, uint32_t element) const;
  // Adds it if need be: to an unbounded array with all before it, and to a heap alone.
  Resource& ElementOf(const spirv::Variable& array, uint32_t element);
  llvm::Expected<Target> Find(llvm::StringRef name, Use use);
  bool IsPicture(const Resource& resource) const;
  // "the green of pixel (3,5)", for the scalar with this index.
  std::string NameChannel(const Resource& picture, uint64_t scalar) const;
  llvm::Error SpreadToCorners(Resource& input) const;

  std::map<spirv::Id, Indices> indices_;  // by variable
  // The names of the variables that are a heap as one type.
  std::map<spirv::Id, std::string> views_;
  std::map<std::pair<Resource::Slot, spirv::VariableKind>, std::shared_ptr<std::vector<uint8_t>>>
      buffers_;
};

// The first scalar that two runs of a module leave different, as Job::Expect() compares.
std::optional<spirv::Place> FirstDifference(const Resource& a, const Resource& b, double tolerance);

// "4x4" or "4x4x6".
llvm::Expected<Resource::Extent> ParseExtent(llvm::StringRef text);

}  // namespace weft

#endif  // PIPELINE_EXECUTE_SIM_JOB_H_
