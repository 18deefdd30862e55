"""Search: ranked passages, each with why it ranked."""

import streamlit as st

from codeloupe.app.files import Hit
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.listing import listing
from codeloupe.interfaces.ui.components.messages import show_note, show_warnings
from codeloupe.interfaces.ui.components.page_end import end_page
from codeloupe.interfaces.ui.components.scope import scope_picker
from codeloupe.interfaces.ui.components.viewer import citation_buttons
from codeloupe.interfaces.ui.components.welcome import welcome_unless_ready
from codeloupe.interfaces.ui.components.widgets import literal, plain, row
from codeloupe.interfaces.ui.session import workbench
from codeloupe.text.wording import counted

HITS_SHOWN = 20
LINES_SHOWN = 8
SYNTAX = """
| Type | To find |
|---|---|
| `how are retries limited` | passages by their words and their meaning |
| `sign_payload` | a name's definition first, then its uses |
| `"too many wrong codes"` | an exact phrase, in any case |
| `/def \\w+_fee/` | a regular expression; start it with `(?i)` to ignore case |
| `path:api/` `path:*.ts` | only these paths |
| `lang:python` `lang:pdf` | only this language or format |
| `kind:class` `kind:test` `kind:docs` | only this kind of definition or file |
| `-path:tests/` | the opposite of a filter |
"""


@st.fragment
def show_hit(hit: Hit, query: str) -> None:
    with st.container(border=True, gap="xsmall"):
        with row():
            plain(hit.path, "title")
            citation_buttons([hit], hit.id, with_name=False)
            st.badge(hit.role, color="gray")
        plain(
            " · ".join(filter(None, (hit.source, hit.heading, ", ".join(hit.names[:6])))), "muted"
        )
        listing(*workbench().files.preview(hit, query, LINES_SHOWN))
        if hit.copies:
            plain(f"The same file is also at {', '.join(hit.copies)}", "muted")
        with st.expander(f"Why it ranked · score {hit.score:.2f}", type="compact"):
            lines = (f"`{r.points:+.2f}` &ensp; {literal(r.detail)}" for r in hit.why)
            st.markdown("  \n".join(lines) or "It passes the filters.")


welcome_unless_ready()
st.title("Search", anchor=False)
address.bind_text("q", "q", private=False)
query = st.text_input(
    "Search",
    key="q",
    persist_state="session",
    placeholder='Words, a name, "a phrase" or /a pattern/, with path: lang: kind:',
    icon=":material/search:",
    label_visibility="collapsed",
)
scope = scope_picker()
if not query.strip():
    st.markdown(SYNTAX)
    end_page()

results = workbench().files.search(query, scope, HITS_SHOWN)
show_warnings(results.notices)
if results.hits:
    cut = "The best " if len(results.hits) == HITS_SHOWN else ""
    st.caption(cut + counted(len(results.hits), "passage"))
else:
    show_note("Nothing in scope matches. Try other words, fewer filters or a wider scope.")
    st.markdown(SYNTAX)
for hit in results.hits:
    show_hit(hit, query)
