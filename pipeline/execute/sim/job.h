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
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/spirv/module.h"
#include "pipeline/spirv/reflection.h"

namespace weft {

// A descriptor, the push constants or a specialization constant; or a stage variable, a parameter
// or the returned value, with an element for each thread.
struct Resource {
  spirv::Place Contents() const { return {type}; }
  uint64_t ScalarCount() const;
  uint64_t Read(const spirv::Place& scalar) const;

  std::string name;  // "Out", "Textures[2]", "return"
  spirv::Variable variable;
  uint32_t element = 0;                         // in an array of descriptors
  const spirv::Type* type = nullptr;            // of the contents: for an image, an array of texels
  std::shared_ptr<std::vector<uint8_t>> bytes;  // one for all buffers at the same descriptor
  std::array<uint32_t, 3> extent = {1, 1, 1};   // of an image; layers follow the last dimension
  bool is_set = false;
};

class Job {
 public:
  static constexpr double kDefaultTolerance = 1e-5;

  // `function` names an entry point or any function; it may be empty if there is one entry point.
  // Fails unless the module is valid.
  static llvm::Expected<Job> Create(llvm::ArrayRef<uint32_t> words, llvm::StringRef function = "");

  llvm::Error Set(llvm::StringRef name, llvm::StringRef values);
  llvm::Expected<std::vector<std::string>> Get(llvm::StringRef name);
  // Compares the first values. Floats may differ by `tolerance`, relative to the larger of the
  // expected value and 1. The error says which value is wrong.
  llvm::Error Expect(llvm::StringRef name, llvm::StringRef values,
                     double tolerance = kDefaultTolerance);
  // A line for each resource that the shader may write.
  std::string Results() const;

  // Writes the values of the specialization constants into the module. Running a job does this.
  llvm::Error Specialize();

  std::array<uint32_t, 3> groups = {1, 1, 1};  // for a stage without workgroups, threads
  uint32_t wave = 0;                           // lanes; 0 leaves the choice to what runs the job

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

  llvm::Error ChooseFunction(llvm::StringRef name);
  void AddParameters();
  void AddResource(const spirv::Variable& variable, uint32_t element);
  llvm::Expected<Target> Find(llvm::StringRef name);

  // By set, binding, element and kind.
  std::map<std::array<uint32_t, 4>, std::shared_ptr<std::vector<uint8_t>>> buffers_;
};

}  // namespace weft

#endif  // PIPELINE_EXECUTE_SIM_JOB_H_
