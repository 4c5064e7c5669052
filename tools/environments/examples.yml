# The build tools that the examples in tools/examples are tested with.
channels:
  - conda-forge
dependencies:
  - cmake=4.4.4
  - make=4.4.1
  - ninja=1.13.2
  - pkgconf=2.5.1
