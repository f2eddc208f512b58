"""Benchmarks and the fault harness. Everything here stays on loopback and stops by itself."""
