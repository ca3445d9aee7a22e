"""The `status` action: how the model moves a panel's values."""
