- id: figloop-check
  name: figloop check
  description: Find faults in the figures that scripts and notebooks make.
  entry: figloop check --only-figures
  language: python
  files: \.(py|ipynb)$
  require_serial: true
