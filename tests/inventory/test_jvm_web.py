"""Endpoints, requests, settings and jobs of Java and Kotlin."""

from codeloupe.inventory.model import Command, Endpoint, Inventory, Request, Setting
from tests.inventory.support import inventory_of, named


def guards(inventory: Inventory) -> dict[str, list[str]]:
    return {each.name: [g.name for g in each.guards] for each in inventory.of_type(Endpoint)}


def test_spring_joins_constants_interfaces_and_the_default_context_path() -> None:
    inventory = inventory_of("""
=== src/main/resources/application.yml
server.servlet.context-path: /shop
api: {version: v2}
---
spring.config.activate.on-profile: cloud
server.servlet.context-path: /other
=== src/main/java/a/Paths.java
package a;
class Paths { static final String ROOT = "/api/${api.version}"; }
=== src/main/java/a/OrdersApi.java
package a;
import org.springframework.web.bind.annotation.*;
@RequestMapping(Paths.ROOT + "/orders")
interface OrdersApi {
    @GetMapping({"", "/{id:[0-9]+}"}) Order find(Long id);
}
=== src/main/java/a/Orders.java
package a;
@RestController
class Orders implements OrdersApi {
    @Override public Order find(Long id) { return null; }
    @RequestMapping(path = "sync", method = {RequestMethod.PUT, RequestMethod.PATCH}) void sync() {}
    @RequestMapping("ping") void ping() {}
    @GetMapping(Elsewhere.PATH) void unknown() {}
}
""")
    endpoints = {each.name: each.handler for each in inventory.of_type(Endpoint)}
    assert endpoints.pop("GET /shop/api/v2/orders/{id}").endswith("::Orders.find")
    assert set(endpoints) == {
        "GET /shop/api/v2/orders",
        "PUT /shop/api/v2/orders/sync",
        "PATCH /shop/api/v2/orders/sync",
        "ANY /shop/api/v2/orders/ping",
        "GET /shop/api/v2/orders/{PATH}",
    }
    assert ["Elsewhere.PATH" in each.reason for each in inventory.gaps] == [True]


def test_the_first_matching_chain_and_rule_guard_an_endpoint() -> None:
    inventory = inventory_of("""
=== Web.java
import org.springframework.web.bind.annotation.*;
@RestController class Web {
    @GetMapping("/items/{id}") void read() {}
    @PreAuthorize("hasRole('OWNER')") @DeleteMapping("/items/{id}") void delete() {}
    @GetMapping("/admin/users") void users() {}
}
=== Security.java
class TokenFilter {}
class Audit {}
class Security {
    @Bean SecurityFilterChain all(HttpSecurity http) {
        return http.authorizeHttpRequests(a -> a
            .requestMatchers(HttpMethod.GET, "/items/**").permitAll()
            .anyRequest().authenticated()).build();
    }
    @Order(1) @Bean SecurityFilterChain admin(HttpSecurity http, TokenFilter filter) {
        return http.securityMatcher("/admin/**").addFilterBefore(filter, Other.class)
            .authorizeHttpRequests(a -> a.anyRequest().hasRole("ADMIN")).build();
    }
    void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new Audit()).excludePathPatterns("/items/*");
    }
}
""")
    assert guards(inventory) == {
        "GET /items/{id}": [],
        "DELETE /items/{id}": ["authenticated", "PreAuthorize(hasRole('OWNER'))"],
        "GET /admin/users": ["TokenFilter", "hasRole(ADMIN)", "Audit"],
    }


def test_kotlin_controllers_routers_and_security() -> None:
    inventory = inventory_of("""
=== Web.kt
import org.springframework.web.reactive.function.server.router

const val ROOT = "/api"

@RestController
@RequestMapping("$ROOT/notes")
class Notes(@Value("\\${notes.limit:20}") private val limit: Int) {
    @RequestMapping(value = ["/{id}"], method = [RequestMethod.PUT])
    fun save(@PathVariable id: Long) = id
}

class Routes {
    fun routes(pages: Pages) = router {
        "/pages".nest {
            GET("/{slug}", pages::show)
        }
    }

    fun chain(http: HttpSecurity) {
        http {
            authorizeHttpRequests {
                authorize("/pages/**", permitAll)
                authorize(anyRequest, authenticated)
            }
        }
    }
}
""")
    assert guards(inventory) == {"PUT /api/notes/{id}": ["authenticated"], "GET /pages/{slug}": []}
    assert [(s.name, s.default) for s in inventory.of_type(Setting)] == [("notes.limit", "20")]


def test_a_generated_interface_is_read_from_its_description_or_is_a_gap() -> None:
    inventory = inventory_of("""
=== src/main/resources/api.yml
paths:
  /pets/{id}:
    delete: {operationId: delete-pet}
=== src/main/java/Pets.java
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("api")
class Pets implements PetsApi { @Override public void deletePet(int id) {} }
@RestController
class Vets implements VetsApi { @Override public void listVets() {} }
""")
    assert list(guards(inventory)) == ["DELETE /api/pets/{id}"]
    assert ["VetsApi" in each.reason for each in inventory.gaps] == [True]


def test_jaxrs_follows_sub_resources_and_keeps_clients_apart() -> None:
    inventory = inventory_of("""
=== Books.java
import jakarta.ws.rs.*;
@ApplicationPath("rest") class App extends Application {}
@NameBinding @interface Signed {}
@Path("/books") @RolesAllowed("reader")
class Books {
    @GET List<Book> all() { return null; }
    @Path("{id}/reviews") Reviews reviews() { return new Reviews(); }
}
class Reviews { @POST @Signed void add() {} }
@RegisterRestClient(baseUri = "https://isbn.example") @Path("/numbers")
interface Numbers { @GET @Path("next") String next(); }
@WebServlet(urlPatterns = "/export") class Export { void doGet() {} }
""")
    assert guards(inventory) == {
        "GET /rest/books": ["RolesAllowed(reader)"],
        "POST /rest/books/{id}/reviews": ["Signed"],
        "GET /export": [],
    }
    assert [(r.name, r.host) for r in inventory.of_type(Request)] == [
        ("GET /numbers/next", "isbn.example")
    ]


def test_clients_reach_their_endpoints() -> None:
    inventory = inventory_of("""
=== src/main/resources/application.properties
server.servlet.context-path=/app
rates.url=https://rates.example/v1
=== src/main/java/Web.java
import org.springframework.web.bind.annotation.*;
@RestController class Web { @PostMapping("/carts/{id}") void add() {} }
@FeignClient(name = "carts", path = "/app")
interface Carts { @PostMapping("/carts/{c}") void add(); }
=== src/main/java/Rates.java
import java.net.http.HttpRequest;
class Rates {
    @Value("${rates.url}") String base;
    RestTemplate rest;
    Map<String, String> cache;
    WebClient web = WebClient.builder().baseUrl("https://mail.example").build();
    void run(String code) {
        rest.exchange(base + "/rates/" + code, HttpMethod.PUT, null, Void.class);
        cache.put("/not/a/request", code);
        web.post().uri(b -> b.path("/send").queryParam("to", code).build());
        HttpRequest.newBuilder().uri(URI.create("https://log.example/lines")).DELETE().build();
    }
}
=== src/test/java/WebTest.java
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
class WebTest { void adds() { mvc.perform(post("/carts/{id}", 1)); } }
""")
    assert {(r.name, r.host, r.context) for r in inventory.of_type(Request)} == {
        ("POST /app/carts/{id}", "", "application"),
        ("POST /app/carts/{id}", "", "test"),
        ("PUT /v1/rates/{code}", "rates.example", "outside"),
        ("POST /send", "mail.example", "outside"),
        ("DELETE /lines", "log.example", "outside"),
    }


def test_settings_bind_to_the_keys_of_the_files_and_jobs_get_their_schedule() -> None:
    inventory = inventory_of("""
=== src/main/resources/application.properties
mail.retryCount=3
report.cron=0 0 6 * * *
=== src/main/java/Mail.java
@ConfigurationProperties(prefix = "mail")
class Mail {
    private int retryCount;
    private Server server = new Server();
    static class Server { private String hostName = "localhost"; }
    int getRetryCount() { return retryCount; }
}
=== src/main/java/Reports.java
import org.springframework.scheduling.annotation.Scheduled;
class Reports {
    Mail mail;
    @Value("${REPORT_FOLDER:/tmp}") String folder;
    @Scheduled(cron = "${report.cron}")
    void send() { mail.getRetryCount(); System.getenv().getOrDefault("ZONE", "UTC"); }
}
""")
    settings = {each.name: each for each in inventory.of_type(Setting)}
    assert {name: each.default for name, each in settings.items()} == {
        "mail.retryCount": "3",
        "mail.server.host-name": "localhost",
        "report.cron": "0 0 6 * * *",
        "REPORT_FOLDER": "/tmp",
        "ZONE": "UTC",
    }
    assert set(named(inventory, "variable")) == {"REPORT_FOLDER", "ZONE"}
    assert settings["mail.retryCount"].reads[-1].symbol.endswith("::Reports.send")
    assert [(j.name, j.schedule) for j in inventory.of_type(Command)] == [
        ("Reports.send", "0 0 6 * * *")
    ]


def test_a_chain_that_the_defaults_switch_off_guards_nothing() -> None:
    inventory = inventory_of("""
=== application.properties
security.enabled=false
=== Web.java
import org.springframework.web.bind.annotation.*;
@RestController class Web { @GetMapping("/a") void read() {} }
@ConditionalOnProperty(name = "security.enabled", havingValue = "true")
class On { void chain(HttpSecurity http) { http.authorizeRequests().anyRequest().denyAll(); } }
@Profile("cloud")
class Cloud { void chain(HttpSecurity http) { http.authorizeRequests().anyRequest().denyAll(); } }
""")
    assert guards(inventory) == {"GET /a": []}


def test_dollars_in_kotlin_strings_leave_a_controller_whole() -> None:
    inventory = inventory_of("""
=== Web.kt
import org.springframework.web.bind.annotation.*

@RestController
class Web(
    @param:Value($$"${web.size:#{null}}") private val size: Int?,
) {
    @GetMapping("/size")
    fun size() = size
}
""")
    assert [each.name for each in inventory] == ["GET /size", "web.size"]


def test_a_framework_without_a_reader_is_a_gap() -> None:
    inventory = inventory_of("=== App.kt\nimport io.ktor.server.routing.*\nfun main() {}")
    assert [(each.kind, each.reason) for each in inventory.gaps] == [
        ("endpoint", "Ktor is not read.")
    ]
