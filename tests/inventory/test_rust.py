from codeloupe.inventory.model import Request, Setting, Table
from tests.inventory.support import guards, handlers, inventory_of, users_of

CRATE = '=== Cargo.toml\n[package]\nname = "shop"\n'


def test_axum_layers_wrap_only_the_routes_before_them() -> None:
    inventory = inventory_of(f"""{CRATE}=== src/main.rs
use axum::{{middleware, routing::get, Router}};
mod orders;
const VERSION: &str = "v1";
fn app() -> Router {{
    let mut app = Router::new().nest(&format!("/api/{{VERSION}}"), orders::routes());
    app = add_health(app);
    app.layer(ServiceBuilder::new().layer(TraceLayer::new()).layer(CorsLayer::permissive()))
}}
fn add_health(router: Router) -> Router {{ router.route("/health", get(|| async {{ "ok" }})) }}
=== src/orders.rs
use axum::{{middleware, routing::{{get, post}}, Router}};
pub fn routes() -> Router {{
    Router::new()
        .route("/{{id}}", post(change).delete(change))
        .route_layer(middleware::from_fn(auth))
        .route("/", get(list))
}}
async fn change() {{}}
async fn list() {{}}
async fn auth() {{}}
""")
    outer = ["TraceLayer", "CorsLayer"]
    assert guards(inventory) == {
        "GET /health": outer,
        "POST /api/v1/{id}": [*outer, "auth"],
        "DELETE /api/v1/{id}": [*outer, "auth"],
        "GET /api/v1": outer,
    }
    assert handlers(inventory)["GET /api/v1"] == "list"


def test_actix_scopes_resources_and_attributes() -> None:
    inventory = inventory_of(f"""{CRATE}=== src/main.rs
use actix_web::{{get, web, App}};
#[get("/{{id}}")]
async fn show() {{}}
async fn add() {{}}
fn pets(cfg: &mut web::ServiceConfig) {{
    cfg.service(show).service(web::resource("").route(web::post().to(add)));
}}
fn main() {{
    App::new().wrap(Session).wrap(Logger::default()).service(web::scope("/pets").configure(pets));
}}
#[cfg(test)]
mod tests {{
    fn app() {{ App::new().service(web::scope("/other").service(show)); }}
}}
""")
    assert handlers(inventory) == {"GET /pets/{id}": "show", "POST /pets": "add"}
    assert guards(inventory)["POST /pets"] == ["Logger", "Session"]
    assert inventory.is_whole


def test_rocket_mounts_the_handlers_that_a_macro_lists() -> None:
    inventory = inventory_of(f"""{CRATE}=== src/main.rs
#[get("/files/<name..>?<page>")]
fn file() {{}}
fn main() {{ rocket::build().mount("/api", routes![file]); }}
""")
    assert handlers(inventory) == {"GET /api/files/{name}": "file"}


def test_diesel_sqlx_and_variables() -> None:
    inventory = inventory_of(f"""{CRATE}=== src/main.rs
use std::env;
diesel::table! {{ pets (id) {{ id -> Int4, owner_id -> Int4, }} }}
diesel::table! {{ owners (id) {{ id -> Int4, }} }}
diesel::joinable!(pets -> owners (owner_id));
struct Options {{
    #[arg(long, env, default_value = "4")]
    workers: u8,
}}
fn list() {{ let query = pets::table.limit(1); query.load(db); }}
fn add() {{ diesel::insert_into(pets::table).values(1).get_result(db); }}
fn clear() {{ sqlx::query!(r#"DELETE FROM pets WHERE id = $1"#, 1); }}
fn main() {{ env::var("PORT").unwrap_or_else(|_| "80".to_string()); }}
""")
    pets, _ = inventory.of_type(Table)
    assert [column.name for column in pets.columns] == ["id", "owner_id"]
    assert [(each.table, each.column) for each in pets.relations] == [("owners", "owner_id")]
    assert users_of(pets) == ({"list"}, {"add", "clear"})
    assert {s.name: s.default for s in inventory.of_type(Setting)} == {"WORKERS": "4", "PORT": "80"}


def test_a_handler_named_like_a_method_requests_and_a_crate_that_is_not_read() -> None:
    inventory = inventory_of(f"""{CRATE}=== src/main.rs
use axum::{{routing::delete, Router}};
use warp::Filter;
mod pets;
fn app() -> Router {{ Router::new().route("/pets", delete(pets::delete)) }}
#[tokio::test]
async fn deletes() {{ Request::builder().method(Method::DELETE).uri("/pets").body(()); }}
=== src/pets.rs
pub async fn delete() -> Reply {{ client.get("https://vet.example.com/pets").send() }}
""")
    assert handlers(inventory) == {"DELETE /pets": "delete"}
    assert [(each.name, each.context) for each in inventory.of_type(Request)] == [
        ("DELETE /pets", "test"),
        ("GET /pets", "outside"),
    ]
    assert [gap.line for gap in inventory.gaps] == [2]
