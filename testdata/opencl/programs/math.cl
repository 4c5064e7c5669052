// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL1.2

// KERNEL: powers --set x=8,2,-27,0.5 --expect out=2,100,64,-19683,-3,2.828427,0.353553,3,0.903090,1.098612,6.389056,3,-0.5,8.246211,32
kernel void powers(global const float* x, global float* out) {
  *out++ = cbrt(x[0]);
  *out++ = exp10(x[1]);
  *out++ = pow(x[0], x[1]);
  *out++ = pown(x[2], 3);
  *out++ = rootn(x[2], 3);
  *out++ = powr(x[0], x[3]);
  *out++ = rsqrt(x[0]);
  *out++ = log2(x[0]);
  *out++ = log10(x[0]);
  *out++ = log1p(x[1]);
  *out++ = expm1(x[1]);
  *out++ = logb(x[0]);
  *out++ = copysign(x[3], x[2]);
  *out++ = hypot(x[0], x[1]);
  *out++ = ldexp(x[0], ilogb(x[0]) - 1);
}

// KERNEL: angles --set x=0.5,1,4 --expect out=1,-1,1,0.166667,0.333333,0.25,0.25,57.29578,0.520500,0.479500,6,1.791759,0.549306,0.479426
kernel void angles(global const float* x, global float* out) {
  *out++ = sinpi(x[0]);
  *out++ = cospi(x[1]);
  *out++ = tanpi(x[0] / 2);
  *out++ = asinpi(x[0]);
  *out++ = acospi(x[0]);
  *out++ = atanpi(x[1]);
  *out++ = atan2pi(x[2], x[2]);
  *out++ = degrees(x[1]);
  *out++ = erf(x[0]);
  *out++ = erfc(x[0]);
  *out++ = tgamma(x[2]);
  *out++ = lgamma(x[2]);
  *out++ = atanh(x[0]);
  *out++ = sin(x[0]);
}

// KERNEL: roundings --set x=-2.5,2,nan,1 --expect out=-2,-3,-2,-0.5,-0.5,4.5,-2.5,2,2,-1,0x3F800001,0xC01FFFFF
kernel void roundings(global const float* x, global float* out) {
  *out++ = rint(x[0]);
  *out++ = round(x[0]);
  *out++ = trunc(x[0]);
  *out++ = fmod(x[0], x[1]);
  *out++ = remainder(x[0], x[1]);
  *out++ = fdim(x[1], x[0]);
  *out++ = maxmag(x[0], x[1]);
  *out++ = minmag(x[0], x[1]);
  *out++ = fmax(x[2], x[1]);
  *out++ = sign(x[0]);
  *out++ = nextafter(x[3], x[1]);
  *out++ = nextafter(x[0], x[1]);
}

// KERNEL: two_results --set x=-2.25,0.5,11,3 --set shared=0*2 \
//   --expect out=0.75,-3,-0.25,-2,0.479426,0.877583,0.6875,0.75,-1,0.555502 --expect n=4,2,4,-1
kernel void two_results(global const float* x, global float* out, global int* n, local float* shared) {
  out[0] = fract(x[0], out + 1);
  out[2] = modf(x[0], shared + 1);
  out[3] = shared[1];
  float cosine;
  out[4] = sincos(x[1], &cosine);
  out[5] = cosine;
  int2 exponents;
  vstore2(frexp((float2)(x[2], x[3]), &exponents), 3, out);
  vstore2(exponents, 0, n);
  out[8] = remquo(x[2], x[3], n + 2);
  out[9] = lgamma_r(x[0], n + 3);
}

// KERNEL: geometry --set v=3,4,0,0,0,0,2,0 --expect out=8,-6,0,0,0.6,0.8,0,0,5,5.385165,25,0,2.25,3,0.5,0,2,2,1,1,0,0,1,1
kernel void geometry(global const float4* v, global float4* out) {
  out[0] = cross(v[0], v[1]);
  out[1] = normalize(v[0]);
  out[2] = (float4)(length(v[0].xy), distance(v[0], v[1]), dot(v[0].xyz, v[0].xyz), dot(v[0].x, v[1].x));
  out[3] = mix(v[0], v[1], 0.25f);
  out[4] = clamp(v[0], 1.0f, 2.0f);
  out[5] = 1 - smoothstep(1.0f, 3.0f, v[0]) * step(3.0f, v[0]);
}

// A vector's true is -1.
// KERNEL: relations --set x=nan,inf,1e-40,-1 --expect out=-1,0,0,0,0,-1,0,0,0,0,0,-1,0,0,-1,-1,0,0,0,-1,1,1,0,1
kernel void relations(global const float4* x, global int4* out) {
  out[0] = isnan(*x);
  out[1] = isinf(*x);
  out[2] = isnormal(*x);
  out[3] = isfinite(*x);
  out[4] = signbit(*x) & isordered(*x, *x);
  out[5] = (int4)(isnan(x->x), any(out[0]), all(out[3]), islessgreater(x->w, x->y));
}

// KERNEL: doubles --set x=2,1e300 --tolerance=1e-14 --expect out=1.4142135623730951,0.6931471805599453,1e150,0x4000000000000001
kernel void doubles(global const double* x, global double* out) {
  out[0] = sqrt(x[0]);
  out[1] = log(x[0]);
  out[2] = sqrt(x[1]);
  out[3] = nextafter(x[0], x[1]);
}
