# conda env create --file environment.yml && conda activate conceptbag
name: conceptbag
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      # Snakemake is not on conda-forge. It comes with the project's other dependencies, and
      # pyproject.toml holds it to one minor release, since the workflow uses some of its internals.
      - --constraint constraints.txt
      - --editable .[example]
