"""Small benchmarks of models."""
