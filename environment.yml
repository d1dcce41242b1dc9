# conda env create -f environment.yml && conda activate swarmkmeans
name: swarmkmeans
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - chardet>=7.3
  - cloudpickle>=3
  - filelock>=3.15
  - ipykernel>=6.17
  - ipython>=7.34
  - jinja2>=3.1
  - joblib>=1.5
  - jupyter_client>=7.4
  - jupyter_core>=5.7
  - latex2mathml>=3.77
  - lazy-loader>=0.4
  - llvmlite>=0.44
  - markdown-it-py>=3
  - markupsafe>=2.1.2
  - matplotlib>=3.9
  - mdit-py-plugins>=0.4
  - mlxtend>=0.23
  - nbclient>=0.10
  - nbformat>=5.10
  - numba>=0.61
  - numpy>=2
  - pandas>=2.2.2
  - papermill>=2.7
  - pillow>=10
  - platformdirs>=4
  - pooch>=1.8
  - psutil>=5.9.5
  - pyarrow>=18
  - pygments>=2.18
  - python-docx>=1.1
  - requests>=2.31
  - rich>=13.8
  - scikit-learn>=1.6
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - typer>=0.19
  # The lab extra
  - jupyterlab>=4
  # The dask extra
  - distributed>=2025.1
  # The dev extra
  - editables>=0.5
  - hatchling>=1.27
  - hypothesis>=6.100
  - mypy>=1.15
  - openpyxl>=3.1
  - packaging>=24
  - polars>=1.20
  - pytest>=8
  - pytest-xdist>=3.6
  - pyyaml>=6
  - ruff>=0.12
  - uv>=0.8
  - pip
  - pip:
      # conda-forge lacks these, or its builds are too old.
      - cmaes>=0.13.1
      - import-linter>=2
      - mealpy-lts==3.0.4.1
      - minionpy>=1.9
      - playwright>=1.50
      - pyreadstat>=1.3.4
      - python-calamine>=0.12
      - --editable .
