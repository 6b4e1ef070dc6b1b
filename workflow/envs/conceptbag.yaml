# For `snakemake --sdm conda` in a checkout. The library itself comes from workflow/lib.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - annotated-types
