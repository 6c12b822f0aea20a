//! What is said of an entry, from its text alone.

use cellar_abi::bindings::{Global, GlobalScope};
use cellar_globals::{describe, review};

fn entry(name: &str, source: &str) -> Global {
    Global {
        id: name.to_owned(),
        name: name.to_owned(),
        scope: GlobalScope::TopLevel,
        symbols: Vec::new(),
        purpose: String::new(),
        enabled: true,
        source: source.to_owned(),
        include_declaration: true,
        instructions: String::new(),
        folder: "/".to_owned(),
    }
}

/// The problems of the last entry.
fn problems(entries: &[Global]) -> Vec<String> {
    let report = review(entries).pop().expect("a report");
    let place = |at: cellar_abi::run_code::Position| format!(":{}:{}", at.line, at.column);
    report
        .problems
        .iter()
        .map(|p| format!("{}{}: {}", p.field, p.position.map(place).unwrap_or_default(), p.message))
        .collect()
}

#[test]
fn an_interface_has_signatures_and_no_code() {
    let cases = [
        (
            "/** Adds. */\r\nexport function add(a = 1, b: number, { c = 2 }: { c?: number } = {}, ...d: 1[]): number { return 1 }",
            "/** Adds. */\ndeclare function add(a: number | undefined, b: number, { c }?: { c?: number }, ...d: 1[]): number",
        ),
        (
            "export function f(a: 1): 1\nexport function f(a: 2): 2\nexport function f(a: any) { return a }",
            "declare function f(a: 1): 1\ndeclare function f(a: 2): 2",
        ),
        (
            "export const 名 = 'x', f = async <T,>(x: T) => x, seen = new Map<string, Date>()\nexport let n = -1",
            "declare const 名: string\ndeclare const f: <T,>(x: T) => Promise<unknown>\ndeclare const seen: Map<string, Date>\ndeclare let n: number",
        ),
        (
            "import { Readable } from 'node:stream'\nexport const s = new Readable(), t: import('node:stream').Readable = s",
            "declare const s: unknown\ndeclare const t: import('node:stream').Readable",
        ),
        (
            "export abstract class A<T> { static s = 1; #p = 1; private q = 1; protected r() {}; ['c']() {}; readonly n = 1; o?: T
               constructor(public x: string, private y: number, readonly z = true) {}
               abstract go(): void; get v(): T { return this.o! } set v(v: T) {} }",
            "declare abstract class A<T> {\n  readonly n: number\n  o?: T\n  x: string\n  readonly z: boolean\n  \
             constructor(x: string, y: number, z?: boolean)\n  abstract go(): void\n  get v(): T\n  set v(v: T)\n}",
        ),
        (
            "type Unused = 1\ninterface Row { kind: Kind }\nenum Kind { A }\nclass Base extends Error { row?: Row }\nexport class E extends Base {}",
            "declare module \"binding:e\" {\n  class Base extends Error {\n    row?: Row\n  }\n  interface Row { kind: Kind }\n  \
             enum Kind { A }\n  global {\n    class E extends Base {}\n  }\n}",
        ),
        (
            "type T = 1\nfunction inner<T>(x: T): T { return x }\nexport { inner as outer }",
            "declare module \"binding:e\" {\n  function inner<T>(x: T): T\n  global {\n    const outer: typeof inner\n  }\n}",
        ),
    ];
    let inferred = [
        (
            "import { EventEmitter as E } from 'node:events'\nexport class A extends E {}\nexport class B extends mix(A) {}",
            "declare class A {}\ndeclare class B {}",
        ),
        (
            "export async function a() { const x = 1; const x = () => { return 2 } }\nexport function b({ n = -1n }) { if (n) return 'x'; return `y` }
             export function c(x: 1) { if (x) return 1 }",
            "declare function a(): Promise<void>\ndeclare function b({ n }: { n?: bigint }): string\ndeclare function c(x: 1): unknown",
        ),
    ];
    for (source, expected) in cases.into_iter().chain(inferred) {
        let report = review(&[entry("e", source)]).remove(0);
        assert_eq!((&*report.declaration, report.problems.len()), (expected, 0), "{:?}", report.problems);
    }
}

#[test]
fn a_fault_names_its_field_and_place() {
    let cases = [
        ("export const a = (", "source:1:19: Unexpected end of input"),
        ("export const a = 1\nexport default a", "source:2:1: a default export"),
        ("const a = 1\nexport { a as default }", "source:2:1: a default export"),
        ("export { join } from 'node:path'", "source:1:1: a re-export"),
        ("import { join } from 'node:path'\nexport { join }", "source:2:1: a re-export"),
        ("export type T = 1; export interface I {}", "source: it exports no value"),
        (
            "import type { Stats } from 'node:fs'\ntype S = Stats[]\nexport function f(名: S) {}",
            "source:2:10: the interface needs the imported type Stats: write import('node:fs').Stats",
        ),
        (
            "const a = 1
const a = 2
export { a }",
            "source:2:7: Identifier `a` has already been declared",
        ),
        ("export const tools = 1", "symbols: the name tools is reserved"),
    ];
    for (source, expected) in cases {
        let found = problems(&[entry("e", source)]);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{source}: {found:?}");
    }
    let named = |name| Global { scope: GlobalScope::Namespace, ..entry(name, "export const a = 1") };
    assert_eq!(problems(&[named("a b")]), ["name: \"a b\" is not a JavaScript identifier"]);
    assert_eq!(problems(&[named("class")]), ["name: the name class is reserved"]);
    assert_eq!(
        problems(&[Global { symbols: vec!["b".to_owned()], ..named("n") }]),
        ["symbols: the source exports no value named \"b\""]
    );
}

#[test]
fn entries_are_judged_together() {
    let one = || entry("one", "export const a = 1");
    assert_eq!(
        problems(&[one(), entry("two", "export const a = 2")]),
        ["symbols: the name a is already given by \"one\""]
    );
    assert_eq!(problems(&[Global { enabled: false, ..entry("two", "export const a = 2") }, one()]), [""; 0]);
    assert_eq!(problems(&[one(), entry("one", "export const b = 1")]), ["id: an earlier entry has the id \"one\""]);
    let many = |count, entry: Global| {
        Vec::from_iter((0..count).map(|id: u32| Global { id: id.to_string(), enabled: false, ..entry.clone() }))
    };
    assert_eq!(problems(&many(64, one())), [""; 0]);
    assert_eq!(problems(&many(65, one())), ["limits: that makes 65 entries, and the limit is 64"]);
    let long = |length: usize| entry("long", &format!("export const a = 1 //{}", "中".repeat(length - 21)));
    assert_eq!(problems(&many(4, long(65_536))), [""; 0]);
    assert!(problems(&many(5, long(65_536)))[0].starts_with("limits: "));
    assert!(problems(&[long(65_537)])[0].starts_with("source: there are 65537 characters"));
    assert!(
        problems(&[entry("e", &format!("/** {} */ export const a = 1", "x".repeat(16_384)))])[0]
            .contains("for the model")
    );
}

#[test]
fn the_interface_and_the_prompt_are_switched_apart() {
    let text = |include_declaration, instructions: &str| {
        let entry = entry("e", "/** ```\n{{x}} */\nexport const a = 1");
        describe(vec![Global { include_declaration, instructions: instructions.to_owned(), ..entry }]).text
    };
    assert_eq!(text(false, ""), "");
    assert!(text(false, "<b>").ends_with("\n\n## e\n<b>"));
    assert!(text(true, "").ends_with("## e\n````ts\n/** ```\n{{x}} */\ndeclare const a: number\n````"));
}
