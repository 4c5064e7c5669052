uint Affine(uint x, uint scale, uint offset) { return x * scale + offset; }
