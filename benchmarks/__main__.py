"""Run the benchmarks named, or all, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

every = [
    path.stem for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if "\ndef main(" in path.read_text("utf-8")
]
failed = []
for name in sys.argv[1:] or every:
    print(f"\n## {name}\n", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
