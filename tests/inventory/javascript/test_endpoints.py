from codeloupe.inventory.model import Endpoint, Kind
from tests.inventory.support import guards, handlers, inventory_of


def endpoints(text: str) -> dict[str, list[str]]:
    """Each endpoint's guards. The list must be whole."""
    inventory = inventory_of(text).of_kind(Kind.ENDPOINT)
    assert not inventory.gaps
    return {e.name: [guard.name for guard in e.guards] for e in inventory.of_type(Endpoint)}


def test_express_joins_nested_routers_and_keeps_middleware_in_order() -> None:
    assert endpoints("""
=== app.js
const express = require("express");
const app = express();
app.use(cors());
app.get("/health", (req, res) => res.send(app.get("env")));
app.use("/v1/shops", limit);
app.use("/v1", session, require("./routes"));
app.use(late);
app.use((error, req, res, next) => {});
=== routes/index.js
const { Router } = require("express");
const shops = require("./shops");
const router = Router();
const table = [{ path: "/shops", route: shops }];
table.forEach((entry) => router.use(entry.path, entry.route));
for (const { method, path } of [{ method: "put", path: "/a" }, { method: "post", path: "/b" }]) {
  router[method](path, (req, res) => {});
}
module.exports = router;
=== routes/shops.js
const router = require("express").Router();
router.route("/:id").all(load).get(show).delete([auth.admin, audit], remove);
module.exports = router;
""") == {
        "GET /health": ["cors"],
        "PUT /v1/a": ["cors", "session"],
        "POST /v1/b": ["cors", "session"],
        "GET /v1/shops/{id}": ["cors", "limit", "session", "load"],
        "DELETE /v1/shops/{id}": ["cors", "limit", "session", "load", "auth.admin", "audit"],
    }


def test_express_follows_a_router_through_parameters_and_classes() -> None:
    assert set(
        endpoints("""
=== server.ts
import express from "express";
import addPing from "./ping";
import { Shops } from "./shops";
class App {
  app: express.Application;
  constructor(routes) {
    this.app = express();
    routes.forEach((route) => this.app.use("/api", route.router));
    const inner = express.Router();
    addPing(inner);
    this.app.use("/inner", inner);
  }
}
new App([new Shops()]);
=== ping.ts
export default (router) => { router.get("/ping", (req, res) => {}); };
=== shops.ts
import { Router } from "express";
export class Shops {
  path = "/shops";
  router = Router();
  constructor() { this.router.get(`${this.path}/:id(\\\\d+)`, this.show); }
  show(req, res) {}
}
""")
    ) == {"GET /inner/ping", "GET /api/shops/{id}"}


def test_a_wrapped_handler_is_the_function_inside() -> None:
    [endpoint] = inventory_of("""
=== app.js
const app = require("express")();
const safely = (f) => (req, res, next) => f(req, res).catch(next);
async function list(req, res) {}
app.get("/shops", safely(list));
""").of_type(Endpoint)
    assert endpoint.handler == "app.js::list"


def test_what_is_computed_or_not_mounted_leaves_a_gap() -> None:
    inventory = inventory_of("""
=== routes.js
const router = require("express").Router();
router.get(pathOf(plugin), show);
router[verb]("/a", show);
router.get("/b", show);
""")
    assert sorted(gap.line for gap in inventory.gaps) == [1, 2, 3]


def test_a_framework_that_is_not_read_leaves_a_gap() -> None:
    [gap] = inventory_of('=== api.ts\n\nimport { initTRPC } from "@trpc/server";').gaps
    assert (gap.kind, gap.line) == (Kind.ENDPOINT, 2)


def test_hono_with_openapi() -> None:
    assert endpoints("""
=== app.ts
import { OpenAPIHono, createRoute } from "@hono/zod-openapi";
const show = createRoute({ method: "get", path: "/shops/{id}", middleware: [auth] });
new OpenAPIHono().openapi(show, (c) => c.json({}));
""") == {"GET /shops/{id}": ["auth"]}


def test_koa_and_hono() -> None:
    assert endpoints("""
=== koa.js
import Koa from "koa";
import Router from "@koa/router";
const shops = new Router({ prefix: "/shops" });
shops.del("remove", "/:id", auth, remove);
new Koa().use(shops.routes());
=== hono.ts
import { Hono } from "hono";
const books = new Hono().get("/", list).post("/:id", check, save);
const app = new Hono().basePath("/api");
app.use("/books/*", logger());
app.route("/books", books);
""") == {
        "DELETE /shops/{id}": ["auth"],
        "GET /api/books": ["logger"],
        "POST /api/books/{id}": ["logger", "check"],
    }


def test_fastify_plugins_prefixes_and_loaded_folders() -> None:
    assert endpoints("""
=== app.js
import Fastify from "fastify";
import autoload from "@fastify/autoload";
import fp from "fastify-plugin";
import shops from "./shops.js";
const app = Fastify();
app.register(fp(async (shared) => { shared.addHook("onRequest", trace); }));
app.register(shops, { prefix: "/shops" });
app.register(autoload, { dir: join(__dirname, "routes"), options: { prefix: "/api" } });
=== shops.js
export default async function (server) {
  const { store } = server;
  server.addHook("preHandler", auth);
  server.route({ method: ["GET", "PUT"], url: "/:id", onRequest: [limit], handler: show });
  server.delete("/", async (request) => store.delete(request.id));
}
=== routes/books/index.js
export default async (f) => { f.post("/", { preHandler: check }, save); };
""") == {
        "GET /shops/{id}": ["trace", "auth", "limit"],
        "PUT /shops/{id}": ["trace", "auth", "limit"],
        "DELETE /shops": ["trace", "auth"],
        "POST /api/books": ["trace", "check"],
    }


def test_nestjs_prefix_versions_guards_and_module_middleware() -> None:
    assert endpoints("""
=== main.ts
import { NestFactory } from "@nestjs/core";
const app = await NestFactory.create(AppModule);
app.setGlobalPrefix(configService.get("app.prefix"), { exclude: ["health", `${computed()}/*`] });
app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
=== config.ts
import { registerAs } from "@nestjs/config";
export default registerAs("app", () => ({ prefix: process.env.PREFIX || "api" }));
=== module.ts
import { Module } from "@nestjs/common";
@Module({ providers: [{ provide: APP_GUARD, useClass: Throttle }] })
export class AppModule {
  configure(consumer) {
    consumer.apply(Log).exclude({ path: "shops", method: RequestMethod.GET }).forRoutes("shops");
  }
}
=== shops.ts
import { Controller } from "@nestjs/common";
const Admin = () => applyDecorators(UseGuards(Roles));
@Controller("shops")
@UseGuards(Jwt)
export class Shops {
  @Get() list() {}
  @Version("2") @Admin() @Delete(":id") remove() {}
}
@Controller({ path: "health", version: VERSION_NEUTRAL })
export class Health { @Get() check() {} }
""") == {
        "GET /api/v1/shops": ["Throttle", "Jwt"],
        "DELETE /api/v2/shops/{id}": ["Log", "Throttle", "Jwt", "Roles"],
        "GET /health": ["Throttle"],
    }


def test_nextjs_takes_paths_from_folders() -> None:
    assert endpoints("""
=== src/middleware.ts
import { NextResponse } from "next/server";
export function middleware() {}
export const config = { matcher: ["/api/shops/:path*"] };
=== src/app/(admin)/api/shops/[id]/route.ts
export async function GET() { return fetch(url, { method: POST }); }
export const DELETE = withAuth(async () => {});
=== src/app/api/auth/[...rest]/route.ts
const handler = () => {};
export { handler as GET, handler as POST };
=== src/app/_drafts/route.ts
export function GET() {}
=== src/pages/api/books/index.ts
export default function handle(req) { switch (req.method) { case "PUT": break; default: } }
=== src/pages/api/ping.ts
export default () => {};
""") == {
        "GET /api/shops/{id}": ["middleware"],
        "DELETE /api/shops/{id}": ["middleware", "withAuth"],
        "GET /api/auth/{rest}": [],
        "POST /api/auth/{rest}": [],
        "PUT /api/books": [],
        "ANY /api/ping": [],
    }


def test_middleware_is_ordered_by_the_calls_that_register_routes():
    inventory = inventory_of("""
        === app.js
        import express from "express"
        import { open, closed } from "./routes"
        const caught = (f) => (req, res, next) => f(req, res, next).catch(next)
        function signedIn(req, res, next) {}
        const app = express()
        open(app)
        app.use(caught(signedIn))
        closed(app)
        === routes.js
        const show = wrap(async (req, res) => {})
        export const open = (app) => { app.post("/login", show) }
        export const closed = (app) => { app.get("/me", show) }
    """)
    assert guards(inventory) == {"POST /login": [], "GET /me": ["signedIn"]}
    assert handlers(inventory) == {"POST /login": "show", "GET /me": "show"}


def test_a_fastify_prefix_may_come_from_a_variable():
    assert set(
        handlers(
            inventory_of("""
        === app.js
        import Fastify from "fastify"
        const app = Fastify()
        const prefix = process.env.PREFIX || "/api"
        const options = { prefix: `${prefix}/v2` }
        app.register(async (shops) => { shops.get("/shops", () => 1) }, { prefix })
        app.register(async (carts) => { carts.get("/carts", () => 1) }, options)
    """)
        )
    ) == {"GET /api/shops", "GET /api/v2/carts"}


def test_the_examples_of_a_library_are_not_its_own():
    example = """
        === examples/hello/index.js
        require("express")().get("/hello", (req, res) => {})
    """
    assert [each.context for each in inventory_of(example)] == ["application"]
    library = inventory_of(f"{example}    === lib/index.js\n        exports.a = () => 1")
    assert [each.context for each in library] == ["example"]
