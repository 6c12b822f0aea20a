//! Guards the engine's speed by counted work, which does not vary from run to run as time does.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use boa_engine::{Context, Source};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const ROUNDS: u64 = 500;

const SETTING: &str = "
    class Point { constructor(x) { this.x = x } twice() { return this.x * 2 } }
    const point = new Point(1), list = [3, 1, 2], map = new Map([['a', 1]]), bytes = new Uint8Array(8)
    const text = 'took 25ms', add = (a, b) => a + b
    let total = 0";

/// A round of a loop, and the most instructions outside the tight loop and allocations that it may take.
const BUDGETS: &[(&str, u64, u64)] = &[
    ("total = (total + i * i) % 1009", 0, 0),
    ("total += add(i, 1) + point.twice()", 0, 0),
    ("list[i % 3] = list[(i + 1) % 3] + bytes[i & 7] + bytes.length", 0, 0),
    ("map.set('a', map.get('a') + map.size)", 0, 0),
    ("list.push(i); list.pop()", 0, 0),
    ("if (text[i % 9] === 'm' || typeof text !== 'string') total += Math.max(text.charCodeAt(0), i)", 0, 0),
    ("for (const item of list) total += item", 3, 0),
    ("const [a, b] = list, { x } = point", 2, 0),
    ("const row = { id: i, name: text, tags: list }", 1, 2),
    ("const line = `${text}: ${text}`", 1, 1),
    ("list.forEach(add)", 1, 0),
    ("new Point(i)", 2, 5),
    ("/(\\d+)ms/.exec(text)", 2, 12),
];

fn work(round: &str, rounds: u64) -> [u64; 2] {
    let context = &mut Context::default();
    let code = format!("(rounds => {{ {SETTING}; for (let i = 0; i < rounds; i++) {{ {round} }} }})");
    let function = context.eval(Source::from_bytes(&code)).ok().and_then(|function| function.as_callable());
    let before = [context.slow_steps(), ALLOCATIONS.get()];
    function.expect("a function").call(&().into(), &[rounds.into()], context).expect("a result");
    [context.slow_steps() - before[0], ALLOCATIONS.get() - before[1]]
}

#[test]
fn common_code_stays_within_its_budget() {
    let over = BUDGETS.iter().filter_map(|&(round, most_steps, most_allocations)| {
        let (few, many) = (work(round, 10), work(round, 10 + ROUNDS));
        let [steps, allocations] = [0, 1].map(|kind| (many[kind] + ROUNDS / 2 - few[kind]) / ROUNDS);
        (steps > most_steps || allocations > most_allocations)
            .then(|| format!("{round}: {steps} slow steps, {allocations} allocations"))
    });
    assert_eq!(over.collect::<Vec<_>>(), [""; 0]);
}
