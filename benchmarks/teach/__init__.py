"""Teaching SmolLM2-135M-Instruct 20 invented facts and a voice."""
