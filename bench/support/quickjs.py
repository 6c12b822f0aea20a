"""Evaluates scripts in one QuickJS context: a JSON string in, and {ms, value} out, on each line."""

import json
import sys
import time

from quickjs_rs import Runtime

with Runtime(memory_limit=1 << 30) as runtime, runtime.new_context(timeout=600) as context:
    for line in sys.stdin:
        code = json.loads(line)
        start = time.perf_counter()
        value = context.eval(code)
        print(json.dumps({"ms": (time.perf_counter() - start) * 1000, "value": value}), flush=True)
