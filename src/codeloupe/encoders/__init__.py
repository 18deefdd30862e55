"""The small local models, on onnxruntime."""
