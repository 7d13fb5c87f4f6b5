"""Speed beside stock XGBoost, measured in one run. See docs/benchmarks.md."""
