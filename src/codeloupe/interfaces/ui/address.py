"""Keeping session state in the page's address, for a reload, a link, Back and Forward.

Each `bind_` function ties a key of the session state to a query parameter, and is called before
the widget with that key. The address is read once in a visit to a page, and from then on follows
the session state, since the browser's copy of it can lag behind a quick user.

Streamlit's `bind="query-params"` does not serve: it drops an unknown value in silence, leaves out
a default that may later change, and forgets a parameter while its widget is hidden.
"""

import functools
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st
from streamlit.elements.lib.mutable_tab_container import TabContainer
from streamlit.runtime.scriptrunner import get_script_run_ctx

from codeloupe.interfaces.ui import STATIC
from codeloupe.interfaces.ui.components.messages import show_warnings

_VISIT = "address-visit"
_LONGEST_IN_ADDRESS = 200
_TEXTS_KEPT = 200


@dataclass
class _Visit:
    page: str
    by_history: bool = False
    """This run comes from Back or Forward, where a missing parameter means its default."""
    read: set[str] = field(default_factory=set)
    held: dict[str, list[list[str]]] = field(default_factory=dict)
    """Every value that each parameter has had. Any other one means a new address."""

    def is_over(self, page: str) -> bool:
        stated = ((st.query_params.get_all(name), held) for name, held in self.held.items())
        return page != self.page or any(values not in [[], *held] for values, held in stated)


def begin(page: str) -> None:
    """Call this in every run, before anything is bound."""
    context = get_script_run_ctx()
    by_history = bool(context and context.is_history_navigation)
    if by_history or _VISIT not in st.session_state or _visit().is_over(page):
        st.session_state[_VISIT] = _Visit(page)
    _visit().by_history = by_history
    script = (STATIC / "history.js").read_text(encoding="utf-8")
    with st.container(key="history-script"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def put(key: str, value: object) -> None:
    """Set a bound key, whatever the address says."""
    st.session_state[key] = value
    _visit().read.add(key)


def write(parameter: str, values: list[str]) -> None:
    """Set a parameter, or with no values drop it."""
    stated, held = st.query_params.get_all(parameter), _visit().held.setdefault(parameter, [])
    held += [each for each in (stated, values) if each not in held]
    if not values:
        drop(parameter)
    elif stated != values:
        st.query_params[parameter] = values


def drop(*parameters: str) -> None:
    for parameter in parameters:
        st.query_params.pop(parameter, None)


def bind_value(key: str, parameter: str, default: str = "") -> str:
    """Bind a short string, such as an id, and return it."""
    if (stated := _read(key, parameter)) is not None:
        st.session_state[key] = stated[-1] if stated else default
    value: str = st.session_state[key]
    write(parameter, [value] if value != default else [])
    return value


def bind_flag(key: str, parameter: str, default: bool = False) -> bool:
    if (stated := _read(key, parameter)) is not None:
        st.session_state[key] = stated[-1] == "yes" if stated else default
    # Set in every run, since the browser is not told what an interrupted run has set.
    value = st.session_state[key] = bool(st.session_state[key])
    write(parameter, ["yes" if value else "no"] if value != default else [])
    return value


def bind_choice(key: str, parameter: str, options: Sequence[object], default: object) -> None:
    """Bind one of some fixed options. The default is left out of the address."""
    if (stated := _read(key, parameter)) is not None:
        st.session_state[key] = next((o for o in options if str(o) in stated), default)
    value = st.session_state[key] if st.session_state[key] in options else default
    st.session_state[key] = value
    write(parameter, [str(value)] if value != default else [])


def bind_name(key: str, parameter: str, names: Sequence[str], noun: str, default: str = "") -> bool:
    """Bind one of the user's things, by default the first. The address always names it.

    Return False, after a warning, if the one that was chosen is gone.
    """
    if (stated := _read(key, parameter)) is not None:
        st.session_state[key] = stated[-1] if stated else None
    name = st.session_state[key]
    is_gone = name is not None and name not in names
    if is_gone:
        show_warnings([f"There is no {noun} named {name}." + " This is another one." * bool(names)])
    if name not in names:
        name = default or next(iter(names), None)
    st.session_state[key] = name
    write(parameter, [name] if name else [])
    return not is_gone


def bind_list(
    key: str, parameter: str, options: Sequence[str] | None = None, default: Sequence[str] = ()
) -> list[str]:
    """Bind several strings, and return them. Any that are not among the `options` are dropped."""
    if (stated := _read(key, parameter)) is not None:
        st.session_state[key] = list(filter(None, dict.fromkeys(stated or default)))
    values = [value for value in st.session_state[key] if options is None or value in options]
    st.session_state[key] = values
    write(parameter, values or [""] * bool(default))
    return values


def bind_text(key: str, parameter: str, *, private: bool = True) -> str:
    """Bind typed or pasted text, and return it.

    Text that is private or long stays in the server's memory, and the address holds a random id.
    """
    by_id = f"{parameter}-id"
    if (stated := _read(key, by_id if by_id in st.query_params else parameter)) is not None:
        text = stated[-1] if stated else ""
        if by_id in st.query_params and not (text := _pasted(text).text):
            show_warnings(["The text that was pasted here is no longer kept. Paste it again."])
        st.session_state[key] = text
    text = str(st.session_state[key])
    in_address = not private and len(text) <= _LONGEST_IN_ADDRESS
    write(parameter, [text] if text and in_address else [])
    write(by_id, [_keep(text, st.query_params.get(by_id, ""))] if text and not in_address else [])
    return text


def tabs(labels: Sequence[str], key: str, parameter: str = "tab") -> Sequence[TabContainer]:
    bind_choice(key, parameter, labels, labels[0])
    return st.tabs(labels, key=key, on_change="rerun")


def _visit() -> _Visit:
    visit: _Visit = st.session_state[_VISIT]
    return visit


def _read(key: str, parameter: str) -> list[str] | None:
    """The parameter's values, or None if the session's value stands."""
    visit = _visit()
    is_first = key not in visit.read
    visit.read.add(key)
    is_stated = visit.by_history or parameter in st.query_params
    if key not in st.session_state or (is_first and is_stated):
        return st.query_params.get_all(parameter)
    return None


@dataclass
class _Pasted:
    text: str = ""


@functools.lru_cache(_TEXTS_KEPT)
def _pasted(text_id: str) -> _Pasted:
    """Shared by all sessions, since a reload starts a new one."""
    return _Pasted()


def _keep(text: str, text_id: str) -> str:
    if _pasted(text_id).text != text:
        text_id = uuid.uuid4().hex
        _pasted(text_id).text = text
    return text_id
