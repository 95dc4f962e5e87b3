channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch-cpu=2.13
  - pip
  - pip:
      - onnx==1.24.0
      - scikit-learn==1.10.0
      - rouge-score==0.1.2
      - nltk==3.10.4
      - ruff==0.17.8
      - mypy==2.5.0
