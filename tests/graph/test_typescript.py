"""Calls that only TypeScript's types lead to."""

import pytest

from tests.graph.support import link, link_files, possible, sure

PRELUDE = """
export class Pen { ink() {} }
export class Quill extends Pen { trim() {} }
export class Box<T> { constructor(public item: T) {} each(visit: (item: T) => void) {} }
declare const pens: Pen[]
type Handler<T = Pen> = (item: T) => void
"""
INKS = {
    "callback of a function": "function on(h: Handler) {}\nfunction use() { on(p => p.ink()) }",
    "callback of a generic method": "function use(box: Box<Pen>) { box.each(p => p.ink()) }",
    "declared result": "function use(): Handler { return p => p.ink() }",
    "curried result": "function use(): () => Handler { return () => p => p.ink() }",
    "declared variable": "const use: Handler = p => p.ink()",
    "call signature": "interface H { (p: Pen): void }\nconst use: H = p => p.ink()",
    "member of options": "function on(o: { all: Handler[] }) {}\n"
    "function use() { on({ all: [p => p.ink()] }) }",
    "earlier argument": "function tap<A>(a: A, f: (a: A) => void) {}\n"
    "function use() { tap(new Pen(), p => p.ink()) }",
    "second of reduce": "function use() { pens.reduce((sum, p) => p.ink(), 0) }",
    "promise": "function use(p: Promise<Pen>) { p.then(x => [x]).then(xs => xs[0].ink()) }",
    "result of map": "function use(ns: number[]) { ns.map(() => new Pen())[0].ink() }",
    "generic result": "declare function first<T>(all: T[]): T\n"
    "function use() { first(pens).ink() }",
    "result of a callback": "declare function run<T>(f: () => T): T\n"
    "function use() { run(() => new Pen()).ink() }",
    "type argument": "declare function get<T>(id: string): T\n"
    "function use() { get<Pen>('').ink() }",
    "inferred class argument": "function use() { new Box(new Pen()).item.ink() }",
    "argument of a base": "class Case extends Box<Pen> {}\nfunction use(c: Case) { c.item.ink() }",
    "entries of a map": "function use() { for (const [, p] of new Map<string, Pen>()) p.ink() }",
    "spread": "function use() { [...pens][0].ink() }",
    "rest": "function use(...all: Pen[]) { all[0].ink() }",
    "generic alias": "type Maybe<T> = T | null\nfunction use(p: Maybe<Pen>) { p?.ink() }",
    "object type": "function use({ a }: { a: { b: Pen } }) { a.b.ink() }",
    "index signature": "type By<T> = { [k: string]: T }\nfunction use(b: By<Pen>) { b['a'].ink() }",
    "member's type": "function use(p: Box<Pen>['item']) { p.ink() }",
    "type of a result": "const make = () => new Pen()\n"
    "function use(p: ReturnType<typeof make>) { p.ink() }",
    "type guard": "const isPen = (x: unknown): x is Pen => true\n"
    "function use(x: unknown) { return isPen(x) && x.ink() }",
    "early return": "function use(x: unknown) { if (!(x instanceof Pen)) return; x.ink() }",
    "stated this": "function use(this: Pen) { this.ink() }",
    "type parameter of the same name": "const P = new Pen()\nfunction use<P>(p: P) { P.ink() }",
    "injected": "import { inject } from '@angular/core'\nfunction use() { inject(Pen).ink() }",
    "context": "import { createContext, useContext } from 'react'\n"
    "const Desk = createContext<Pen>(null)\nfunction use() { useContext(Desk).ink() }",
}


@pytest.mark.parametrize("code", INKS.values(), ids=INKS)
def test_a_receiver_gets_its_type(code: str) -> None:
    assert "use -> Pen.ink" in sure(link_files({"a.ts": PRELUDE + code}))


def test_a_narrowed_type_ends_with_its_branch() -> None:
    code = "function use(p: Pen) {\n if (p instanceof Quill) { p.trim() }\n p.trim()\n}"
    calls = link_files({"a.ts": code + PRELUDE}).calls
    assert [(c.line, c.possible) for c in calls if c.name == "trim"] == [(2, False), (3, True)]


def test_what_a_package_makes_of_a_class_may_be_an_instance_of_it() -> None:
    code = "import { obtain } from 'di'\nfunction use() { obtain(Pen).ink() }"
    assert "use -> Pen.ink (guess by name)" in possible(link_files({"a.ts": PRELUDE + code}))


def test_a_wrapped_component_is_still_used() -> None:
    links = link("""
        === parts.tsx
        import { memo } from 'react'
        const guarded = (Inner) => (props) => <Inner {...props} />
        function Dial() {}
        function Gauge() {}
        export const Safe = guarded(Gauge)
        export default memo(Dial)
        === panel.tsx
        import Dial, { Safe } from './parts'
        export const Panel = () => <Safe><Dial /></Safe>
    """)
    assert "Panel -> Dial" in sure(links)
    assert "Panel -> Gauge (passed as a value)" in possible(links)


def test_an_index_passes_on_exports_only_and_may_be_circular() -> None:
    links = link("""
        === index.ts
        export * from './lists'
        export * from './cart'
        export * from './till'
        === lists.ts
        export function isEmpty() {}
        export function size() {}
        === cart.ts
        import { isEmpty, size } from './index'
        export function cart() { isEmpty(); size() }
        === till.ts
        import { isEmpty } from './index'
        function size() {}
        export function till() { isEmpty() }
    """)
    assert {(call.caller, call.callee) for call in links.calls} == {
        ("cart.ts::cart", "lists.ts::isEmpty"),
        ("cart.ts::cart", "lists.ts::size"),
        ("till.ts::till", "lists.ts::isEmpty"),
    }


@pytest.mark.parametrize("path", ["a.ts", "a.tsx"])
def test_syntax_that_the_grammar_lacks_is_read(path: str) -> None:
    code = """export type * from './types'
interface Chain<in out E> {
  <A extends Step = {}>(first: Link<E, A>): [Link<E, A>]
  // with two
  <A, B>(first: A, second: B): Link<E, B>
  <A>(first: A): void
}
const same =
  <A,>(a: A) => a
export class Maker { build() { return same(1) } }
"""
    links = link_files({path: code})
    assert not links.incomplete
    assert sure(links) == {"Maker.build -> same"}


def test_a_function_is_called_though_a_type_has_its_name() -> None:
    code = "type Ok = { a: 1 }\nconst Ok = (): Ok => ({ a: 1 })\nfunction use() { Ok() }"
    assert sure(link_files({"a.ts": code})) == {"use -> Ok"}


def test_a_component_passes_on_the_functions_in_its_options() -> None:
    code = "function Form() { useMutation({ mutationFn: () => save() }) }\nfunction save() {}"
    links = link_files({"a.ts": code})
    assert sure(links) == {"Form.mutationFn -> save"}
    assert possible(links) == {"Form -> Form.mutationFn (passed as a value)"}


def test_a_field_of_a_function_type_is_what_it_is_given_or_else_unknown() -> None:
    code = """
        class App { run: () => void; constructor() { this.run = () => {} } }
        const store = { save() {} }
        function use(app: App, props: { save: () => void }) { app.run(); props.save() }
    """
    links = link_files({"a.ts": code})
    assert sure(links) == {"use -> App.constructor.run"}
    assert "use -> store.save (guess by name)" in possible(links)
