channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch-cpu=2.13
  - pip
  - pip:
      - onnx==1.24.0
      - onnxruntime==1.30.0
      - scikit-learn==1.9.1
      - skl2onnx==1.20.0
      - imbalanced-learn==0.14.2
      - vaderSentiment==3.3.2
      - huggingface_hub==2.8.0
      - tokenizers==0.23.3
      - rouge-score==0.1.2
      - nltk==3.10.4
      - ruff==0.17.8
      - mypy==2.5.0
