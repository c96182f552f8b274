import argparse
import importlib
import os
import platform

BENCHMARKS = [
    "repaint",
    "motion",
    "scaling",
    "cold_start",
    "classroom",
    "reading",
    "refinement",
    "training",
    "census",
    "verdicts",
    "published",
    "depth",
    "pooling",
    "explanations",
    "enzymes",
]

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", metavar="name", help=f"any of {', '.join(BENCHMARKS)}")
names = parser.parse_args().names or BENCHMARKS
if unknown := set(names) - set(BENCHMARKS):
    parser.error(f"no such benchmark: {', '.join(unknown)}")

print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in names:
    print(f"\n## {name}\n", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()
