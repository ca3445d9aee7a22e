"""Publishing a character: a model repository, an Inference Endpoint and a Space."""
