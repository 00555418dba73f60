channels:
  - conda-forge
dependencies:
  - python=3.14
  - jupyterlab=4.6.4
  - nbconvert-core=7.17.2
  - nodejs=26.10
