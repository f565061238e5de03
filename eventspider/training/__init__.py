"""From labelled pages to ONNX models. Needs the `train` extra; extraction never imports it."""
