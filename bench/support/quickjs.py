"""Evaluates scripts in one QuickJS context: a JSON string in, and {ms, value} out, on each line."""

import asyncio
import json
import sys
import time

from quickjs_rs import Runtime


async def main():
    with Runtime(memory_limit=1 << 30) as runtime, runtime.new_context(timeout=600) as context:
        for line in sys.stdin:
            code = json.loads(line)
            start = time.perf_counter()
            result = context.eval_handle(code)
            if result.is_promise():
                result = await result.await_promise()
            value = result.to_python()
            print(json.dumps({"ms": (time.perf_counter() - start) * 1000, "value": value}), flush=True)


asyncio.run(main())
