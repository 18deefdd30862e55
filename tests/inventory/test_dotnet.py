"""ASP.NET Core and Entity Framework."""

from codeloupe.inventory.model import Command, Request, Setting, Table
from tests.inventory.support import inventory_of, named, users_of
from tests.inventory.test_jvm_web import guards


def test_attribute_routes_fill_in_their_tokens_and_inherit() -> None:
    inventory = inventory_of("""
=== Api.cs
[ApiController, Route("api/[controller]"), Authorize]
public abstract class Base : ControllerBase { [HttpGet("ping")] public string Ping() => ""; }
public class OrdersController : Base {
    const string One = "{id:int}";
    [HttpGet(One, Name = "one"), AllowAnonymous] public Order Get(int id) => null;
    [HttpPost, Route("[action]"), Authorize(Roles = "Staff")] public void CancelAsync() {}
    [HttpDelete("~/purge")] public void Purge() {}
    [NonAction] public void Helper() {}
    private void Hidden() {}
}
""")
    assert guards(inventory) == {
        "GET /api/Orders/ping": ["Authorize"],
        "GET /api/Orders/{id}": [],
        "POST /api/Orders/Cancel": ["Authorize", "Authorize(Roles = Staff)"],
        "DELETE /purge": ["Authorize"],
    }


def test_conventional_routes_and_pages() -> None:
    inventory = inventory_of("""
=== Program.cs
app.MapControllerRoute("areas", "{area:exists}/{controller}/{action}");
app.MapControllerRoute(name: "help", pattern: "help",
    defaults: new { controller = "Home", action = "About" });
app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}");
=== Controllers.cs
public class HomeController : Controller {
    public IActionResult Index() => View();
    public IActionResult About() => View();
    [HttpPost, ActionName("Delete")] public IActionResult Confirmed(int id) => View();
}
[Area("Admin")] public class UsersController : Controller { [HttpGet] public void List() {} }
=== Pages/Cart/Index.cshtml
@page "{id:int}"
=== Pages/Cart/Index.cshtml.cs
[Authorize] public class Cart : PageModel { public void OnGet() {} public void OnPostAsync() {} }
""")
    assert set(guards(inventory)) == {
        *("ANY /", "ANY /Home/Index", "ANY /help", "POST /Home/Delete/{id}"),
        *("GET /Admin/Users/List", "GET /Cart/{id}", "POST /Cart/{id}"),
    }
    assert guards(inventory)["POST /Cart/{id}"] == ["Authorize"]


def test_groups_reach_through_extension_methods_and_clients_find_them() -> None:
    inventory = inventory_of("""
=== Program.cs
var app = builder.Build();
var api = app.MapGroup("/api").WithTags("a");
api.MapGroup("todos").RequireAuthorization("user").MapTodos();
app.MapMethods("/echo", new[] { "PUT" }, () => 1);
mapper.Map("text", target);
=== Todos.cs
static class Todos {
    public static RouteGroupBuilder MapTodos(this RouteGroupBuilder group) {
        group.MapGet("/", All).AllowAnonymous();
        group.MapDelete("/{id}", (int id) => id);
        return group;
    }
    static int All() => 1;
}
=== Client.cs
class Client(HttpClient http, Cache cache) {
    void Run(int id) { http.DeleteAsync($"api/Todos/{id}"); cache.GetAsync("api/todos"); }
}
""")
    assert guards(inventory) == {
        "GET /api/todos": [],
        "DELETE /api/todos/{id}": ["RequireAuthorization(user)"],
        "PUT /echo": [],
    }
    assert [each.endpoint for each in inventory.of_type(Request)] == ["DELETE /api/todos/{id}"]
    assert inventory.is_whole


def test_entities_follow_conventions_and_configuration() -> None:
    inventory = inventory_of("""
=== Model.cs
public class Blog {
    public int Id { get; set; }
    public string Title { get; set; }
    public string Shown => Title;
    public Address Address { get; set; }
    public List<Post> Posts { get; } = new();
}
[Owned] public class Address { public string City { get; set; } }
public class Post {
    public int PostId { get; set; }
    public Blog Blog { get; set; }
    public List<Tag> Tags { get; set; }
}
[Table("labels")]
public class Tag { public int Id { get; set; } public List<Post> Posts { get; set; } }
public class Db : DbContext {
    public DbSet<Blog> Blogs => Set<Blog>();
    void OnModelCreating(ModelBuilder model) {
        model.Entity<Blog>().Property(b => b.Title).HasColumnName("name");
        model.Entity<Post>(post => { post.ToTable("entries"); });
    }
}
=== Work.cs
class Work(Db db) {
    void Show() { db.Blogs.Include(b => b.Posts).ToList(); }
    async Task Rename()
    { var blog = await db.Blogs.FirstAsync(); blog.Title = "a"; db.SaveChanges(); }
    void Write() { var post = new Post(); db.Add(post); db.SaveChanges(); }
}
""")
    tables = {table.name: table for table in inventory.of_type(Table)}
    assert {name: [c.name for c in table.columns] for name, table in tables.items()} == {
        "Blogs": ["Id", "name", "Address_City"],
        "entries": ["PostId", "BlogId"],
        "labels": ["Id"],
        "PostTag": ["PostsId", "TagsId"],
    }
    assert tables["PostTag"].context == "implicit"
    assert users_of(tables["Blogs"]) == ({"Show", "Rename"}, {"Rename"})
    assert users_of(tables["entries"]) == ({"Show"}, {"Write"})


def test_configuration_keys_and_hosted_services() -> None:
    inventory = inventory_of("""
=== appsettings.json
{"mail": {"host": "smtp.example"}}
=== Program.cs
builder.Services.Configure<Mail>(builder.Configuration.GetSection("Mail"));
var size = builder.Configuration.GetValue<int>("Page:Size", 20);
var zone = Environment.GetEnvironmentVariable("ZONE") ?? "UTC";
=== Mail.cs
public class Mail { public string Host { get; set; } }
class Sender(IConfiguration settings, Dictionary<string, int> counts) : BackgroundService {
    protected override Task ExecuteAsync() => Send(settings["Mail:From"], counts["sent"]);
}
""")
    assert {each.name: (each.default, len(each.reads)) for each in inventory.of_type(Setting)} == {
        "mail:host": ("smtp.example", 1),
        "Page:Size": ("20", 1),
        "Mail:From": (None, 1),
        "ZONE": ("UTC", 1),
    }
    assert list(named(inventory, "variable")) == ["ZONE"]
    assert [each.name for each in inventory.of_type(Command)] == ["Sender.ExecuteAsync"]


def test_groups_that_are_found_by_reflection_are_named_after_their_classes() -> None:
    inventory = inventory_of("""
=== Setup.cs
static class Setup {
    static void MapAll(this WebApplication app) {
        foreach (var type in assembly.GetExportedTypes()) app.MapGroup($"/v1/{type.Name}");
    }
}
class Notes : IGroup {
    public static void Map(RouteGroupBuilder notes) { notes.MapPut(Save, "{id}"); }
    static void Save() {}
}
""")
    assert list(guards(inventory)) == ["PUT /v1/Notes/{id}"]


def test_a_snapshot_gives_the_names_that_a_convention_computes() -> None:
    model = """
=== Model.cs
namespace Shop.Models;
public class Brand { public int Id { get; set; } }
class Db : DbContext {
    public DbSet<Brand> Brands { get; set; }
    void OnModelCreating(ModelBuilder model) { model.Entity(each).ToTable(prefix + each.Name); }
}
"""
    snapshot = """=== Migrations/DbModelSnapshot.cs
class DbModelSnapshot : ModelSnapshot {
    void BuildModel(ModelBuilder m)
    { m.Entity("Shop.Models.Brand", b => { b.ToTable("s_brand"); }); }
}
"""
    assert not inventory_of(model).is_whole
    assert list(named(inventory_of(model + snapshot), "table")) == ["s_brand"]
