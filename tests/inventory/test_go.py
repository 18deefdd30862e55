from codeloupe.inventory.model import Command, Kind, Request, Setting, Table
from tests.inventory.support import guards, handlers, inventory_of, users_of

MODULE = "=== go.mod\nmodule shop\n"


def test_gin_groups_are_followed_into_other_files_with_middleware_in_order() -> None:
    inventory = inventory_of(f"""{MODULE}=== main.go
package main
import ("github.com/gin-gonic/gin"; "shop/orders")
const version = "v1"
func main() {{
    r := gin.New()
    common(r)
    api := r.Group("/api/" + version)
    api.POST("/login", limit, login)
    api.Use(auth())
    orders.Register("a", "b", api.Group("/orders", audit))
    r.Handle("PURGE", "/cache/*key", login)
    r.GET(lookUp(), login)
}}
func common(e *gin.Engine) {{ e.Use(gin.Recovery()) }}
func login(c *gin.Context) {{ c.Get("user") }}
=== orders/routes.go
package orders
import "github.com/gin-gonic/gin"
func Register(a, b string, g *gin.RouterGroup) {{ g.GET("/:id", show) }}
func show(c *gin.Context) {{}}
""")
    assert guards(inventory) == {
        "POST /api/v1/login": ["gin.Recovery", "limit"],
        "PURGE /cache/{key}": ["gin.Recovery"],
        "GET /api/v1/orders/{id}": ["gin.Recovery", "auth", "audit"],
    }
    assert handlers(inventory)["GET /api/v1/orders/{id}"] == "show"
    assert [gap.line for gap in inventory.gaps] == [12]


def test_echo_lists_middleware_after_the_handler_and_keeps_groups_in_fields() -> None:
    inventory = inventory_of(f"""{MODULE}=== server.go
package main
import "github.com/labstack/echo/v4"
type Server struct {{ e *echo.Echo; admin *echo.Group }}
func New() *Server {{
    s := &Server{{e: echo.New()}}
    s.admin = s.e.Group("/admin")
    return s
}}
func (s *Server) routes() {{
    s.admin.DELETE("/users/:id", s.remove, onlyRoot)
    s.e.Use(logged)
}}
func (s *Server) remove(c echo.Context) error {{ return nil }}
""")
    assert guards(inventory) == {"DELETE /admin/users/{id}": ["logged", "onlyRoot"]}
    assert handlers(inventory) == {"DELETE /admin/users/{id}": "Server.remove"}


def test_chi_nests_by_callbacks_and_mounts() -> None:
    inventory = inventory_of(f"""{MODULE}=== main.go
package main
import ("net/http"; "github.com/go-chi/chi/v5")
func main() {{
    r := chi.NewRouter()
    r.Route("/books", func(r chi.Router) {{
        r.With(paged).Get("/", list)
        r.Group(func(r chi.Router) {{
            r.Use(auth)
            r.Method(http.MethodPut, "/{{id:[0-9]+}}", http.HandlerFunc(list))
        }})
    }})
    r.Mount("/admin", admin())
}}
func admin() http.Handler {{
    r := chi.NewRouter()
    r.Post("/reset", list)
    return r
}}
func list(w http.ResponseWriter, r *http.Request) {{}}
""")
    assert guards(inventory) == {
        "GET /books": ["paged"],
        "PUT /books/{id}": ["auth"],
        "POST /admin/reset": [],
    }
    assert inventory.is_whole


def test_gorilla_subrouters_methods_and_tables_of_routes() -> None:
    inventory = inventory_of(f"""{MODULE}=== main.go
package main
import ("net/http"; "github.com/gorilla/mux")
type route struct {{ Method, Path string; Run http.HandlerFunc }}
var routes = []route{{{{"GET", "/pets", list}}, {{Method: "POST", Path: "/pets", Run: add}}}}
func main() {{
    r := mux.NewRouter().StrictSlash(true)
    api := r.PathPrefix("/v2").Subrouter()
    api.HandleFunc("/stores", list).Methods("GET", http.MethodHead)
    for _, each := range routes {{
        api.Methods(each.Method).Path(each.Path).Handler(each.Run)
    }}
    r.PathPrefix("/").Handler(http.FileServer(http.Dir(".")))
}}
func list(w http.ResponseWriter, r *http.Request) {{}}
func add(w http.ResponseWriter, r *http.Request) {{}}
""")
    assert handlers(inventory) == {
        "GET /v2/stores": "list",
        "HEAD /v2/stores": "list",
        "GET /v2/pets": "list",
        "POST /v2/pets": "add",
    }


def test_net_http_patterns_wrappers_and_requests() -> None:
    inventory = inventory_of(f"""{MODULE}=== main.go
package main
import ("fmt"; "net/http")
func main() {{
    api := http.NewServeMux()
    api.Handle("GET /files/{{path...}}", auth(http.HandlerFunc(file)))
    http.Handle("/api/", http.StripPrefix("/api", api))
    http.HandleFunc("/{{$}}", file)
}}
func auth(next http.Handler) http.Handler {{ return next }}
func file(w http.ResponseWriter, r *http.Request) {{
    http.Get(fmt.Sprintf("https://rates.example.com/v1/%s", r.Header.Get("/currency")))
}}
=== main_test.go
package main
import ("net/http"; "net/http/httptest"; "testing")
func send(method, url string) {{ httptest.NewRequest(method, url, nil) }}
func TestFile(t *testing.T) {{ send(http.MethodGet, "/api/files/a") }}
""")
    assert guards(inventory) == {"GET /api/files/{path}": ["auth"], "ANY /": []}
    assert [(each.name, each.context, each.caller) for each in inventory.of_type(Request)] == [
        ("GET /api/files/{path}", "test", "main_test.go::TestFile"),
        ("GET /v1/{Get}", "outside", "main.go::file"),
    ]


def test_gorm_models_relations_and_uses() -> None:
    inventory = inventory_of(f"""{MODULE}=== models.go
package shop
import "gorm.io/gorm"
type Base struct {{ ID uint `gorm:"primaryKey"` }}
type Address struct {{ City string }}
type Person struct {{
    Base
    Home Address `gorm:"embedded;embeddedPrefix:home_"`
    Cache string `gorm:"-"`
    APIKey string
    Orders []Order
    Tags []Tag `gorm:"many2many:person_tags"`
}}
type Order struct {{ gorm.Model; PersonID uint; Sum int `gorm:"column:total"` }}
func (Order) TableName() string {{ return "sales" }}
type Tag struct {{ ID uint }}
type Total struct {{ Sum int }}
type Store struct {{ db *gorm.DB }}
func (s Store) Report() {{
    var people []Person
    s.db.Where("id > 1").Find(&people)
    s.db.Model(&Order{{}}).Find(&Total{{}})
    s.db.Transaction(func(tx *gorm.DB) error {{ return tx.Save(&people[0]).Error }})
    s.db.Exec("DELETE FROM sales WHERE total = ?", 0)
}}
""")
    tables = {table.name: table for table in inventory.of_type(Table)}
    assert {name: table.context for name, table in tables.items()} == {
        **dict.fromkeys(("people", "sales", "tags"), "application"),
        "person_tags": "implicit",
    }
    people, sales = tables["people"], tables["sales"]
    assert [column.name for column in people.columns] == ["id", "home_city", "api_key"]
    assert [column.name for column in sales.columns][-2:] == ["person_id", "total"]
    assert [(each.table, each.column) for each in sales.relations] == [("people", "person_id")]
    lines = [[use.line for use in uses] for t in (people, sales) for uses in (t.reads, t.writes)]
    assert lines == [[20], [22], [21], [23]]


def test_variables_from_helpers_tags_and_viper() -> None:
    inventory = inventory_of(f"""{MODULE}=== config.go
package shop
import ("os"; "github.com/spf13/viper"; "github.com/kelseyhightower/envconfig")
type Database struct {{ Host string `env:"HOST" envDefault:"db"` }}
type Config struct {{ Main Database `envPrefix:"DB_"` }}
type Mail struct {{ MaxSize int `split_words:"true" default:"5"` }}
func env(key, fallback string) string {{ return os.Getenv(key) }}
func load() {{
    env("REGION", "north")
    port := os.Getenv("PORT")
    if port == "" {{ port = "80" }}
    envconfig.Process("mail", &Mail{{}})
    viper.SetDefault("log.level", "info")
}}
""")
    assert {(each.kind, each.name, each.default) for each in inventory.of_type(Setting)} == {
        ("variable", "REGION", "north"),
        ("variable", "PORT", "80"),
        ("variable", "DB_HOST", "db"),
        ("variable", "MAIL_MAX_SIZE", "5"),
        ("setting", "log.level", "info"),
    }


def test_a_prefix_comes_from_the_configuration_and_a_wrapped_router_keeps_its_guards() -> None:
    inventory = inventory_of(f"""{MODULE}=== config.yaml
log:
  base: /var
system:
  base: /shop
=== main.go
package main
import ("net/http"; "github.com/gin-gonic/gin")
type System struct {{ Base string `yaml:"base"` }}
type Config struct {{ System System `yaml:"system"` }}
var config Config
func routes() http.Handler {{
    r := gin.New()
    r.Group(config.System.Base).GET("/page", page("a"))
    return logged(r)
}}
func page(name string) gin.HandlerFunc {{ return nil }}
func logged(next http.Handler) http.Handler {{ return http.HandlerFunc(func() {{}}) }}
func main() {{ http.ListenAndServe(":80", routes()) }}
""")
    assert guards(inventory) == {"GET /shop/page": ["logged"]}


def test_a_computed_table_prefix_is_taken_from_the_schema() -> None:
    inventory = inventory_of(f"""{MODULE}=== schema.sql
CREATE TABLE blog_tags (id int);
=== store/db.go
package store
import "gorm.io/gorm"
var DB *gorm.DB
var naming = schema.NamingStrategy{{TablePrefix: prefix()}}
type Tag struct {{ gorm.Model }}
=== main.go
package main
import ("shop/store"; "github.com/robfig/cron/v3"; sq "github.com/Masterminds/squirrel")
func add() {{ store.DB.WithContext(nil).Create(&store.Tag{{}}) }}
func list() {{ sq.Select("id").From("blog_tags t") }}
func main() {{ cron.New().AddFunc("@daily", add) }}
""")
    (table,) = inventory.of_type(Table)
    assert (table.name, users_of(table)) == ("blog_tags", ({"list"}, {"add"}))
    assert [(job.name, job.schedule) for job in inventory.of_kind(Kind.JOB).of_type(Command)] == [
        ("add", "@daily")
    ]
