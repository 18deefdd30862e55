from tests.inventory.support import inventory_of, named


def guards(inventory):
    return {name: [g.name for g in e.guards] for name, e in named(inventory, "endpoint").items()}


def test_blueprints_views_and_hooks():
    inventory = inventory_of("""
        === shop/__init__.py
        from flask import Flask
        def create_app():
            app = Flask(__name__)
            app.config.from_object("shop.config.Config")
            from shop.orders import bp
            app.register_blueprint(bp, url_prefix=app.config["ORDERS"])
            install(app)
        def install(app):
            @app.before_request
            def load_user(): ...
        === shop/config.py
        class Config:
            ORDERS = "/orders"
        === shop/orders.py
        from flask import Blueprint
        from flask.views import MethodView
        bp = Blueprint("orders", __name__, url_prefix="/replaced")
        @too_late
        @bp.route("/<int:id>", methods=["GET", "POST"])
        @login_required
        def show(id): ...
        class Lines(MethodView):
            decorators = [inner, outer]
            def get(self): ...
            @admin
            def delete(self): ...
        bp.add_url_rule("/lines", view_func=Lines.as_view("lines"))
        """)
    assert guards(inventory) == {
        "GET /orders/{id}": ["load_user", "login_required"],
        "POST /orders/{id}": ["load_user", "login_required"],
        "GET /orders/lines": ["load_user", "outer", "inner"],
        "DELETE /orders/lines": ["load_user", "outer", "inner", "admin"],
    }
    assert inventory.is_whole


def test_resources_and_the_helpers_that_register_them():
    inventory = inventory_of("""
        === app.py
        from flask import Flask
        from flask_restx import Api, Namespace, Resource
        app = Flask(__name__)
        api = Api(app, prefix="/api")
        cats = Namespace("cats")
        api.add_namespace(cats)
        @cats.route("/<name>")
        class Cat(Resource):
            def put(self, name): ...
        class Dog(Resource):
            def get(self): ...
        api.add_resource(Dog, "/dog", "/hound")
        def page(): ...
        def register(on, rules, view):
            for rule in rules:
                on.add_url_rule(rule, view_func=view)
        register(app, ["/a", "/b"], page)
        def scoped(rule):
            return "/org" + rule
        @app.get(scoped("/c"))
        def c(): ...
        """)
    assert set(guards(inventory)) == {
        *("PUT /api/cats/{name}", "GET /api/dog", "GET /api/hound"),
        *("GET /a", "GET /b", "GET /org/c"),
    }


def test_a_home_made_router_is_whole_and_an_unknown_framework_is_not():
    routes = '@router.post("/parcels/{id}")\ndef add(id): ...\n@cache.get("key")\ndef other(): ...'
    own = inventory_of(
        f"=== a.py\nclass Router:\n  def post(self): ...\nrouter = Router()\n{routes}"
    )
    assert set(guards(own)) == {"POST /parcels/{id}"}
    assert own.is_whole
    unknown = inventory_of(f"=== a.py\nfrom aiohttp import web\nrouter = web.Table()\n{routes}")
    assert set(guards(unknown)) == {"POST /parcels/{id}"}
    assert any("aiohttp.web" in gap.reason for gap in unknown.gaps)
