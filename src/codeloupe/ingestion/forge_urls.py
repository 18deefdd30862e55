"""Which repository, and which branch, tag, commit or pull request, a forge's web page shows.

A forge can be hosted anywhere, so pages are known by the shape of their path.
"""

import re
from typing import NamedTuple
from urllib.parse import unquote

_WITHOUT_SUBGROUPS = ("github.com", "bitbucket.org", "codeberg.org")
KNOWN_HOSTS = (*_WITHOUT_SUBGROUPS, "gitlab.com", "dev.azure.com")
HASH = "[0-9a-fA-F]{7,40}"
HEADS = "refs/heads/"
TAGS = "refs/tags/"

_AZURE = re.compile(r"(?P<repository>.*?/_git/[^/]+)/?(?P<page>.*)")
_GITLAB = re.compile(r"(?P<repository>.+?)/-/(?P<page>.*)")
_BITBUCKET_SERVER = re.compile(
    r"(?P<site>.*?)/(?P<kind>projects|users)/(?P<owner>[^/]+)/repos/(?P<name>[^/]+)/(?P<page>.+)"
)
_OWNER_AND_NAME = re.compile(r"(?P<repository>[^/]+/[^/]+/[^/]+)/(?P<page>.+)")
_PULL_REFS = {
    "pull": "refs/pull/{}/head",
    "pulls": "refs/pull/{}/head",
    "merge_requests": "refs/merge-requests/{}/head",
    "pull-requests": "refs/pull-requests/{}/from",
    "pullrequest": "refs/pull/{}/merge",
}
_PAGES_WITHOUT_REF = re.compile(
    "issues|pulls|pull-requests|merge_requests|discussions|wiki|actions|pipelines|projects|security"
    "|releases|downloads|tags|branches|commits|src|labels|milestones?|pulse|graphs|network|forks"
    "|stargazers|watchers|activity|settings|search"
)
_GITEA_KINDS = {"branch": "", "tag": TAGS, "commit": ""}


class Target(NamedTuple):
    ref: str = ""
    may_end_in_folder: bool = False
    problem: str = ""
    """Why no single version can be taken from the page."""


class Page(NamedTuple):
    repository: str
    target: Target
    may_be_repository: bool = False
    """`a/b/issues` is a page of `a/b` on GitHub, but can be a repository of its own on GitLab."""


def parse_page(address: str, query: str) -> Page | None:
    """`address` is `host/path`. None if it is the repository's own address."""
    page = _parse_path(address)
    if (ref := _ref_in_query(query)) and not (page and page.target.problem):
        # `at` only labels a page whose path names a commit.
        if page and re.match(rf"{HASH}(/|$)", page.target.ref):
            return page
        return Page(page.repository if page else address, Target(ref))
    return page


def _parse_path(address: str) -> Page | None:
    host = address.partition("/")[0].lower()
    if match := _AZURE.fullmatch(address):
        target = _target(host, match["page"]) or Target()
        return Page(match["repository"], target) if match["page"] else None
    if match := _GITLAB.fullmatch(address):
        return Page(match["repository"], _target(host, match["page"]) or Target())
    if address.endswith(".git"):
        return None
    if host not in KNOWN_HOSTS and (match := _BITBUCKET_SERVER.fullmatch(address)):
        owner = "~" * (match["kind"] == "users") + match["owner"].lower()
        shown = None if match["page"].startswith("raw/") else _target(host, match["page"])
        return Page(f"{match['site']}/scm/{owner}/{match['name']}.git", shown or Target())
    if not (match := _OWNER_AND_NAME.fullmatch(address)):
        return None
    repository, page = match["repository"], match["page"]
    shown = _target(host, page)
    if host in _WITHOUT_SUBGROUPS or re.match(rf"tree/|pull/\d|commit/{HASH}", page):
        return Page(repository, shown or Target())
    if host != "gitlab.com" and (shown or _PAGES_WITHOUT_REF.fullmatch(page.partition("/")[0])):
        return Page(repository, shown or Target(), may_be_repository=True)
    return None


def _target(host: str, page: str) -> Target | None:
    match unquote(page).split("/"):
        case [kind, number, *rest] if kind in _PULL_REFS and (found := re.match(r"\d+", number)):
            commits = re.findall(rf"\b{HASH}\b", "/".join(rest))
            return Target(commits[-1] if commits else _PULL_REFS[kind].format(found[0]))
        case ["commit", commit, *_]:
            return Target(re.sub(r"\.(patch|diff)$", "", commit))
        case ["compare", _, *_] | ["branchCompare"] | ["branches", "compare", _, *_]:
            return Target(problem="that page compares two versions. Paste the address of one.")
        case ["releases", "latest" | "permalink", *_]:
            return Target(problem="only the site knows its latest release. Paste that one's page.")
        case ["releases", "download", _, _, *_] as parts:
            return Target(TAGS + "/".join(parts[2:-1]))
        case ["releases", "tag", *tag] | ["releases" | "tags", *tag] if tag:
            return Target(TAGS + "/".join(tag))
        case ["archive", *path] if path:
            return _with_folder([re.sub(r"\.(zip|tar(\.\w+)?)$", "", "/".join(path))])
        case ["branch", *name] if name:
            return Target("/".join(name))
        case ["src" | "commits" | "raw" | "blame" as view, kind, *path] if (
            path and kind in _GITEA_KINDS and _names_the_kind(host, view)
        ):
            return _with_folder(path, _GITEA_KINDS[kind])
        case ["tree" | "blob" | "src" | "commits" | "raw" | "blame" | "edit" | "find", *path]:
            return _with_folder(path) if path else None
    return None


def _names_the_kind(host: str, view: str) -> bool:
    """Whether `tag/v1` is the tag `v1`, as on Gitea, rather than a branch called `tag/v1`."""
    if host == "bitbucket.org":
        return view == "commits"
    return host not in ("github.com", "gitlab.com")


def _with_folder(path: list[str], namespace: str = "") -> Target:
    ref = "/".join(path)
    return Target(namespace + ref, may_end_in_folder="/" in ref)


def _ref_in_query(query: str) -> str:
    # Not parse_qs, which would turn the plus of `v1+build` into a space.
    fields = {name: unquote(value) for name, value in re.findall(r"([^&=]+)=([^&]*)", query)}
    version = fields.get("version") or fields.get("itemVersion", "")
    if version[:2].upper() in ("GB", "GT", "GC"):
        return TAGS * (version[:2].upper() == "GT") + version[2:]
    return str(fields.get("commit_id") or fields.get("at") or fields.get("h", ""))
