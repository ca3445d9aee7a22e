"""What the model should see, worked out with a tokenizer and no tensors."""
