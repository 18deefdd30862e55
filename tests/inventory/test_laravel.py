from codeloupe.inventory.model import Command, Endpoint, Request, Setting, Table
from tests.inventory.support import guards, handlers, inventory_of, users_of


def test_routes_take_the_prefixes_and_middleware_of_their_groups_and_files() -> None:
    inventory = inventory_of(r"""
=== bootstrap/app.php
<?php
use App\Http\Staff;
return Application::configure()
    ->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php')
    ->withMiddleware(fn ($middleware) => $middleware->alias(['staff' => Staff::class]));
=== routes/api.php
<?php
use App\Http\ItemController;
Route::prefix('v1')->middleware(['auth', 'staff'])->group(function () {
    Route::apiResource('shops.items', ItemController::class)
        ->except(['store', 'update'])->shallow();
    Route::get('open', [ItemController::class, 'index'])->withoutMiddleware('auth');
});
=== routes/web.php
<?php
Route::group(['prefix' => 'admin', 'namespace' => 'App\Http'], function () {
    require __DIR__.'/admin.php';
});
Route::get(page(), fn () => 1);
=== routes/admin.php
<?php
Route::match(['put', 'post'], 'items/{id?}', 'ItemController@show');
=== app/Http/Staff.php
<?php
namespace App\Http;
class Staff { function handle() {} }
=== app/Http/ItemController.php
<?php
namespace App\Http;
class ItemController {
    function __construct() { $this->middleware('owner')->only('destroy'); }
    function index() {}
    function show() {}
}
""")
    assert guards(inventory) == {
        "GET /api/v1/shops/{shop}/items": ["api", "auth", "staff"],
        "GET /api/v1/items/{item}": ["api", "auth", "staff"],
        "DELETE /api/v1/items/{item}": ["api", "auth", "staff", "owner"],
        "GET /api/v1/open": ["api", "staff"],
        "PUT /admin/items/{id}": ["web"],
        "POST /admin/items/{id}": ["web"],
    }
    assert handlers(inventory)["PUT /admin/items/{id}"].endswith("ItemController.show")
    assert inventory.of_type(Endpoint)[-1].guards[-1].symbol.endswith("Staff.handle")
    assert [(gap.path, gap.line) for gap in inventory.gaps] == [("routes/web.php", 5)]


def test_migrations_models_variables_and_commands() -> None:
    inventory = inventory_of(r"""
=== database/migrations/2024_01_01_start.php
<?php
return new class extends Migration {
    public function up() {
        Schema::create('order_lines', function (Blueprint $table) {
            $table->id();
            $table->foreignId('tag_id')->constrained();
            $table->string('old');
        });
        Schema::table('order_lines', fn ($table) => $table->renameColumn('old', 'note'));
        Schema::create('order_line_tag', fn ($table) => $table->timestamps());
        Schema::create('failed_jobs', fn ($table) => $table->id());
    }
    public function down() { Schema::drop('order_lines'); }
};
=== app/Models/OrderLine.php
<?php
namespace App\Models;
use Illuminate\Database\Eloquent\Model;
class OrderLine extends Model { function tags() { return $this->belongsToMany(Tag::class); } }
class Tag extends Model {}
=== app/Console/Tidy.php
<?php
use App\Models\OrderLine;
class Tidy extends Command {
    protected $signature = 'shop:tidy {--all}';
    function handle() { return OrderLine::where('note', env('NOTE', 'none'))->get(); }
    function remove(OrderLine $line) { $line->delete(); }
    function label(OrderLine $line) { $line->tags()->attach(1); }
}
=== routes/console.php
<?php
Schedule::command('shop:tidy')->dailyAt('3:00');
""")
    tables = {table.name: table for table in inventory.of_type(Table)}
    lines = tables["order_lines"]
    assert [column.name for column in lines.columns] == ["id", "tag_id", "note"]
    assert {(each.table, each.column) for each in lines.relations} == {
        ("tags", "tag_id"),
        ("tags", ""),
    }
    assert users_of(lines) == ({"handle"}, {"remove"})
    assert users_of(tables["order_line_tag"]) == (set(), {"label"})
    assert tables["failed_jobs"].context == "implicit"
    assert [(s.name, s.default) for s in inventory.of_type(Setting)] == [("NOTE", "none")]
    assert [(c.name, c.schedule, c.handler) for c in inventory.of_type(Command)] == [
        ("php artisan shop:tidy", "", "app/Console/Tidy.php::Tidy.handle"),
        ("shop:tidy", "dailyAt 3:00", "app/Console/Tidy.php::Tidy.handle"),
    ]


def test_requests_and_a_framework_that_is_not_read() -> None:
    inventory = inventory_of(r"""
=== routes/api.php
<?php
Route::put('shops/{shop}', fn () => Http::withToken($token)->post("https://pay.example.com/{$id}"));
=== tests/ShopTest.php
<?php
class ShopTest { function testPut() { $this->actingAs($user)->putJson("/api/shops/$id"); } }
=== src/Other.php
<?php
use Symfony\Component\Routing\Attribute\Route;
""")
    assert [(each.name, each.context) for each in inventory.of_type(Request)] == [
        ("PUT /api/shops/{shop}", "test"),
        ("POST /{id}", "outside"),
    ]
    assert [gap.path for gap in inventory.gaps] == ["src/Other.php"]
