import pytest

from codeloupe.inventory.model import Kind, Request
from tests.inventory.support import inventory_of


def requests(text: str) -> set[str]:
    inventory = inventory_of(text).of_kind(Kind.REQUEST)
    assert not inventory.gaps
    return {request.name for request in inventory}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('fetch(`/shops/${shop.id}?full=${full}`, { method: "put" })', {"PUT /shops/{id}"}),
        (
            'axios({ method: id ? "PUT" : "POST", url: id ? "/shops/" + id : "/shops" })',
            {"PUT /shops/{id}", "POST /shops"},
        ),
        ('axios.defaults.baseURL = "/api"; axios.delete("shops")', {"DELETE /api/shops"}),
        (
            '$.ajax({ type: "POST", url: "/a" }); $.getJSON("/b"); $("p").get(0)',
            {"POST /a", "GET /b"},
        ),
        ('const x = new XMLHttpRequest(); x.open("POST", "/a"); window.open("/b")', {"POST /a"}),
        ('send(Api, { method: "GET", url: "/shops/{id}" })', {"GET /shops/{id}"}),
        ('const f = () => client.post({ url: "/shops" })', {"POST /shops"}),
        ('const f = async () => await this.api.get("/shops")', {"GET /shops"}),
        ('const pages = new Map(); const f = () => pages.get("/shops")', set()),
        ('const r = await fetch("/a"); r.headers.get("etag")', {"GET /a"}),
    ],
)
def test_clients(code: str, expected: set[str]) -> None:
    assert requests(f"=== page.js\n{code}") == expected


def test_an_instance_from_another_file_brings_its_base() -> None:
    assert requests("""
=== client.ts
import axios from "axios";
export default axios.create({ baseURL: import.meta.env.VITE_API ?? "http://localhost:80/api" });
=== shops.ts
import backend from "./client";
export const remove = (id: string) => backend.delete(`/shops/${id}`);
remove(shop.id);
""") == {"DELETE /api/shops/{id}"}


def test_a_wrapper_sends_where_it_is_called() -> None:
    found = inventory_of("""
=== http.js
function send(path, { method = "GET", ...rest } = {}) {
  return fetch(`/api/${path}`, { method, ...rest });
}
export const http = { get: (path) => send(path), post: (path) => send(path, { method: "POST" }) };
=== shops.js
import { http } from "./http";
export function list() { return http.get("shops"); }
export function close(id) { return http.post(`shops/${id}/close`); }
export function page() { return close(7); }
""").of_type(Request)
    assert {(each.name, each.caller) for each in found} == {
        ("GET /api/shops", "shops.js::list"),
        ("POST /api/shops/{id}/close", "shops.js::close"),
    }


def test_a_hook_with_a_default_parameter() -> None:
    assert requests("""
=== api.js
export function useApi() {
  const get = (resource, id = "") => fetch(`/api/${resource}/${id}`);
  return { load: useCallback((resource, id) => get(resource, id), []) };
}
=== page.js
import { useApi } from "./api";
const { load } = useApi();
load("shops");
load("books", book.id);
""") == {"GET /api/shops/", "GET /api/books/{id}"}


def test_redux_toolkit_query() -> None:
    assert requests("""
=== api.js
import { createApi, fetchBaseQuery } from "@reduxjs/toolkit/query";
createApi({ baseQuery: fetchBaseQuery({ baseUrl: "/api" }), endpoints: (build) => ({
  list: build.query({ query: () => "shops" }),
  save: build.mutation({ query: (id) => ({ url: `shops/${id}`, method: "PUT" }) }),
}) });
""") == {"GET /api/shops", "PUT /api/shops/{id}"}


def test_angular_with_an_interceptor() -> None:
    assert requests("""
=== prefix.ts
import { HttpInterceptorFn } from "@angular/common/http";
export const prefix = (req, next) => next(req.clone({ url: `/api${req.url}` }));
=== shops.ts
import { HttpClient } from "@angular/common/http";
export class Shops {
  private root = "/shops";
  constructor(private http: HttpClient) {}
  show(id: number) { return this.http.get<Shop>(`${this.root}/${id}`); }
}
""") == {"GET /api/shops/{id}"}


def test_a_test_client_reaches_its_endpoint() -> None:
    [request] = inventory_of("""
=== app.js
const app = require("express")();
app.get("/shops/:id", show);
=== tests/shops.test.js
const request = require("supertest");
it("shows", () => request(app).get("/shops/7").expect(200));
""").of_type(Request)
    assert (request.endpoint, request.context) == ("GET /shops/{id}", "test")


def test_a_template_may_name_the_handler() -> None:
    assert requests("""
=== shop/views.py
from flask import Flask
app = Flask(__name__)
@app.route("/stock/level")
def level(): ...
=== shop/templates/page.html
<script>
fetch('{{ url_for('level') }}?since=' + since);
fetch('/shops/{{ shop.id }}', { method: 'DELETE' });
</script>
""") == {"GET /stock/level", "DELETE /shops/{value}"}


def test_a_miss_on_the_own_host_is_not_outside() -> None:
    found = inventory_of("""
=== app.js
require("express")().get("/shops", show);
=== page.js
fetch("http://localhost:3000/shops");
fetch("http://localhost:3000/gone");
fetch("http://localhost:9200/index");
""").of_type(Request)
    assert [each.context for each in found] == ["application", "application", "outside"]


def test_an_unknown_address_leaves_a_gap() -> None:
    inventory = inventory_of("=== page.js\nfetch(form.action)")
    assert [gap.kind for gap in inventory.gaps] == [Kind.REQUEST]


def test_arguments_are_followed_through_spreads_and_computed_methods():
    assert requests("""
        === api.js
        import axios from "axios"
        const send = (method, url) => axios({ method, url })
        export default {
          get: (...args) => send("get", ...args),
          put: (...args) => send("put", ...args),
        }
        === page.js
        import api from "./api"
        const change = (method, url) => api[method](url)
        api.get(`/shops/${shop.id || 0}`)
        change("put", "/baskets")
    """) == {"GET /shops/{id}", "PUT /baskets"}


def test_htmx_states_requests_in_attributes():
    [request] = inventory_of("""
        === shop.html
        <p>Write hx-get="/nothing" to load.</p>
        <button
          hx-delete="/shops/{{ shop.id }}">Close</button>
    """).of_type(Request)
    assert (request.name, request.start_line) == ("DELETE /shops/{value}", 3)
