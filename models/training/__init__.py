"""Trains Citance's models and exports them to ONNX. Each model's card says how to run it."""
