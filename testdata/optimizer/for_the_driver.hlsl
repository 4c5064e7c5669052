// Forms that a driver's compiler does not improve by itself.
//
// RUN: weft -T cs_6_0 -E particles %s -Fo %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=PARTICLES
// RUN: weft -T cs_6_0 -E clamps %s -Fo %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=CLAMPS
// RUN: weft run -T cs_6_0 -E clamps %s --set Numbers=nan,0.25,-1,nan,2,0.5,0.75,0.5 --expect Numbers=0.25,0.25,0,nan,1,0.5,0.75,0.5

struct Particle {
  float3 position;
  float age;
  float weights[2];
};

RWStructuredBuffer<Particle> Particles;
RWStructuredBuffer<float> Numbers;

// A phi of the whole struct would hold each member in a second register.
// PARTICLES: OpFunction
// PARTICLES-NOT: OpPhi %{{Particle|_arr|_struct}}
[numthreads(1, 1, 1)]
void particles(uint i : SV_DispatchThreadID) {
  Particle particle = Particles[i];
  while (particle.position.y > Numbers[0]) {
    particle.position *= 0.5;
    particle.weights[1] += particle.weights[0];
  }
  particle.age += 1;
  Particles[i] = particle;
}

// CLAMPS: [[FLOOR:%[0-9]+]] = OpExtInst %float %{{.*}} NClamp %{{.*}} %float_0 %float_1
// CLAMPS: [[LARGER:%[0-9]+]] = OpExtInst %float %{{.*}} NMax %{{.*}} [[FLOOR]]
// CLAMPS: NClamp [[LARGER]] %float_0 %float_1
[numthreads(4, 1, 1)]
void clamps(uint i : SV_DispatchThreadID) {
  Numbers[2 * i] = clamp(Numbers[2 * i], saturate(Numbers[2 * i + 1]), 1.0);
}
