"""Random programs over strings, sets, dicts and the rest: compiled code gives Python's result, or faults."""

import collections
import heapq
import itertools
import math
import random
import re
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import CannotCompile
from tests.compiler.native import compare, compiled, defined

pytestmark = pytest.mark.long

WORLD = {
    "itertools": itertools,
    "heapq": heapq,
    "math": math,
    "Counter": collections.Counter,
    "deque": collections.deque,
    "defaultdict": collections.defaultdict,
    "BIG": set(range(-20, 60, 3)),
    "NAMES": {"": 0, "a": 1, "é": 2, "a long name": 3, **{f"name {k}": k for k in range(12)}},
    "MIXED": {1: "one", 2.5: "half", "a": "letter", (1, 2): "pair", None: "none", 1j: "i"},
    "NAN": math.nan,
}
# For each type: its atoms, and templates whose holes name the types that fill them.
GRAMMAR = {
    "int": """n; m; 0; 1; -1; 3; 9
        len(<str>); len(<tuple>); len(<set>); len(<dict>); sum(<set>); <str>.find(<str>)
        <str>.rfind(<str>, <int>)
        <str>.count(<str>); <str>.find(<str>, <int>, <int>); ord(<str>[<int>]); int(<str>)
        NAMES.get(<str>, -1)
        max(<tuple>, default=<int>); min(<set>, default=<int>); <tuple>.count(<int>)
        <tuple>.index(<int>, <int>)
        <dict>.get(<int>, <int>); <dict>[<int>]; (<int> + <int>); (<int> if <bool> else <int>)
        Counter(<str>)[<str>]; len({<key>, <key>, <key>}); len(dict.fromkeys([<key>, <key>]))
        len({frozenset(<set>), frozenset(<tuple>)}); len(set(<words>))
        sum(bytes(v % 256 for v in <tuple>))""",
    "bool": """True; (n > 1)
        (<str> in <str>); (<str> < <str>); (<str> == <str>); <str>.startswith(<str>)
        <str>.endswith((<str>, 'a'))
        <str>.isalpha(); <str>.isupper(); <str>.islower(); <str>.isdigit(); <str>.isspace(); <str>.isalnum()
        (<set> <= <set>); (<set> > <set>); (<set> == <set>); (<int> in <set>); <set>.isdisjoint(<tuple>)
        (<tuple> < <tuple>); (<tuple> == <tuple>); (<dict> == <dict>); (<int> in <dict>); (<str> in NAMES)
        (<key> == <key>); (<key> in MIXED); (<key> in {<key>, <key>}); (<key> in BIG); bool(<key>)
        (<dict>.keys() >= <set>); (<dict>.items() <= <dict>.items())
        (Counter(<tuple>) == Counter(<tuple>))""",
    "str": """s; w; ''; 'a'; 'é'; ' '; 'ab'; '12'; 'a long name'
        (<str> + <str>); <str>[<int>:]; <str>[<int>:<int>]; <str>[::<int>]; <str>[<int>]; (<str> * <int>)
        <str>.replace(<str>, <str>); <str>.replace(<str>, <str>, <int>); <str>.strip(); <str>.lstrip(<str>)
        <str>.rstrip(<str>); <str>.join(<words>); <str>.join(<str>); <str>.lower(); <str>.upper()
        <str>.swapcase()
        str(<int>); f'''{<int>:03d}{<str>}{<bool>}'''; ('%s-%d' % (<str>, <int>))
        '{1}{0}'.format(<int>, <str>)
        <str>.zfill(<int>); <str>.ljust(<int>, 'é'); <str>.partition(<str>)[2]; <str>.removesuffix(<str>)
        chr(<int> * 700); max(<str>, <str>); MIXED.get(<key>, <str>); (<str> or <str>)""",
    "words": """[s, w]; []
        <str>.split(); <str>.split(<str>); <str>.split(None, <int>); <str>.split(<str>, <int>); list(<str>)
        sorted(<words>); sorted(set(<str>)); sorted(<words>, key=len, reverse=True); (<words> + <words>)
        [k * len(list(g)) for k, g in itertools.groupby(<str>)]; [''.join(c) for c in zip(*<words>)]
        [k for k, _ in Counter(<str>).most_common(<int>)]; list(map(str, <tuple>))""",
    "tuple": """t; (); (n,); (m, n); tuple(range(n * 7))
        (<tuple> + <tuple>); <tuple>[<int>:<int>]; <tuple>[::<int>]; (*<tuple>, <int>); tuple(sorted(<set>))
        tuple(sorted(<tuple>, key=lambda v: v % 3)); tuple(<dict>); tuple(<dict>.values())
        tuple(itertools.accumulate(<tuple>)); tuple(itertools.islice(<tuple>, <int>, 9, 2))
        tuple(itertools.chain.from_iterable(itertools.combinations(<tuple>[:5], <int>)))
        tuple(itertools.chain(*itertools.permutations(<tuple>[:4], <int>)))
        tuple(v for p in itertools.product(<tuple>[:2], repeat=<int> % 4) for v in p)
        tuple(map(sum, itertools.combinations_with_replacement(<tuple>[:3], <int> % 4)))
        tuple(heapq.nsmallest(<int>, <tuple>)); tuple((Counter(<tuple>) - Counter(<tuple>)).elements())""",
    "set": """f; BIG; set(); {n}; frozenset()
        set(<tuple>); frozenset(<tuple>); {<int>, <int>}; {v % 5 for v in <set>}; (<set> | <set>)
        (<set> & <set>)
        (<set> - <set>); (<set> ^ <set>); <set>.union(<tuple>, <set>); <set>.difference(<tuple>)
        (<set> or <set>)
        <set>.intersection(<tuple>); (<dict>.keys() - <set>); (<set> if <bool> else <set>)""",
    "dict": """{}; {1: 2, 3: 4}; {n: m}
        dict(enumerate(<tuple>)); {v: i for i, v in enumerate(<tuple>)}; (<dict> | <dict>)
        {**<dict>, <int>: <int>}
        dict.fromkeys(<tuple>, <int>); dict(Counter(<tuple>)); <dict>.copy()""",
    "key": """1; 1.0; True; 0; -0.0; x; NAN; None; (1 + 0j); 1j; (1, 2); (1.0, 2); 2**53 + 1; 2.0**53
        <int>; <str>; <tuple>; frozenset(<set>); (<key>, <key>); (<key> if <bool> else <key>)
        (<int> * 1j + x)""",
}
# `xs`, `q`, `d` and `u` have the other names `ys`, `r`, `e` and `v2`, or else those are copies.
CHANGES = """xs.append(<int>); ys += <tuple>; xs[<int>:<int>] = <tuple>; del xs[<int>]; del ys[<int>:]
    xs.sort()
    heapq.heappush(xs, <int>); out.append(heapq.heappop(ys)); heapq.heapify(xs); ys.insert(<int>, <int>)
    q.append(<int>); r.appendleft(<int>); out.append(q.popleft()); out.append(r.pop()); q.rotate(<int>)
    r.extend(<tuple>); d[<int>] = <int>; e.update(<dict>); del d[<int>]; out.append(e.pop(<int>, 7))
    out.append(d.popitem()[0]); out.append(d.setdefault(<int>, <int>)); e[<int>] += 1; d.clear()
    u.add(<int>); v2.discard(<int>); u.remove(<int>); v2 |= <set>; u -= <set>; v2 &= <set>; u.update(<tuple>)
    u ^= <set>; out.append(len(u) + (<int> in v2)); groups[<int> % 3].append(<int>); groups[<int>] = xs"""


def templates(text):
    return [each.strip() for line in text.splitlines() for each in line.split("; ")]


def filled(draw, template, depth):
    return re.sub(r"<([a-z]+)>", lambda hole: expression(draw, hole[1], depth), template)


def expression(draw, kind, depth):
    atoms, *others = GRAMMAR[kind].splitlines()
    is_atom = depth == 0 or draw(st.integers(0, 3)) == 0
    return filled(draw, draw(st.sampled_from(templates(atoms if is_atom else "\n".join(others)))), depth - 1)


@st.composite
def expressions(draw):
    kinds = draw(st.lists(st.sampled_from(sorted(GRAMMAR.keys() - {"key"})), min_size=1, max_size=2))
    return [f"return {', '.join(expression(draw, kind, 3) for kind in kinds)}"]


@st.composite
def programs(draw):
    lines = [
        "out, xs, q, d, u, groups = [], list(t), deque(t), dict(enumerate(t)), set(f), defaultdict(list)"
    ]
    lines.append(f"ys, r, e, v2 = {draw(st.sampled_from(ALIASES))}")
    for template in draw(st.lists(st.sampled_from(templates(CHANGES)), min_size=2, max_size=5)):
        lines.append(draw(st.sampled_from(SETTINGS)).replace("...", filled(draw, template, 1)))
    return [*lines, "return out, xs, ys, list(q), list(r), list(d.items()), e, u, v2, list(groups.items())"]


ALIASES = [
    "xs, q, d, u",
    "xs[:], q.copy(), dict(d), set(u)",
    "(xs, q, d, u) if m else (xs * 1, deque(), {}, u - f)",
]
SETTINGS = [
    "...",
    "for n in range(m * 9): ...",
    "try: ...\n    except LookupError: out.append(-9)",
    "try: ...\n    except (KeyError, ValueError): out.append(-8)",
]
SMALL = st.integers(-3, 5)
TEXTS = st.text("ab A1-\té█Σß😀\0\udc80", max_size=12)
ARGUMENTS = st.tuples(
    SMALL,
    SMALL,
    TEXTS,
    TEXTS,
    st.lists(SMALL | st.integers(-40, 40), max_size=24).map(tuple),
    st.frozensets(st.integers(-9, 30), max_size=20),
    st.sampled_from([0.0, -0.0, 1.0, 2.5, math.inf, math.nan]),
)
EXAMPLE = 0, 0, "", "", (1, 2, 3), frozenset([1]), 0.5


def hold_against_python(bodies):
    outcomes = collections.Counter()

    @settings(max_examples=settings().max_examples // 2)
    @given(bodies, st.lists(ARGUMENTS, min_size=10, max_size=10))
    def check(lines, inputs):
        with warnings.catch_warnings(action="ignore"):
            function = defined("\n    ".join(["def f(n, m, s, w, t, f, x):", *lines]), **WORLD)
            try:
                native = compiled(function, *EXAMPLE)
            except CannotCompile:
                outcomes["refused"] += len(inputs)
                return
            compare(native, function, inputs, outcomes)

    check()
    assert outcomes["same"] > outcomes["fault"] + outcomes["refused"]


def test_expressions_give_pythons_values():
    hold_against_python(expressions())


def test_containers_change_and_share_as_in_python():
    hold_against_python(programs())


def rounded(x, places):
    return round(x, places)


def test_a_float_is_rounded_to_places_as_python_does():
    native = compiled(rounded, 0.5, 1)

    @settings(max_examples=5 * settings().max_examples)
    @given(
        st.floats(-1e6, 1e6) | st.integers(-99999, 99999).map(lambda n: (n * 10 + 5) / 1000),
        st.integers(0, 8),
    )
    def check(x, places):
        assert native(x, places) == rounded(x, places)

    check()


def lengths(x, y, z):
    return math.hypot(x, y), math.dist((x, y, z), (y, z, 1)), x**2, abs(y) ** 0.5


def test_lengths_and_powers_are_pythons_to_the_last_digit():
    native, rng = compiled(lengths, 0.5, 0.5, 0.5), random.Random(0)
    for _ in range(50 * settings().max_examples):
        point = [round(rng.uniform(-99, 99), rng.choice([0, 1, 20])) * 1.0 for _ in range(3)]
        assert native(*point) == lengths(*point)
