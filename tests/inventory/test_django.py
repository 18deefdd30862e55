import pytest

from codeloupe.inventory.model import Kind
from codeloupe.inventory.paths import from_regex
from tests.inventory.support import inventory_of, named

PROJECT = """
    === mysite/settings.py
    import os
    ROOT_URLCONF = "mysite.urls"
    MIDDLEWARE = ["mysite.audit.Audit"]
    AUTH_USER_MODEL = "shop.Customer"
    REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"]}
    ADMIN_PATH = os.environ.get("SITE_ADMIN", "staff/")
    PAGE_SIZE = 20
    SECRET_KEY = "not-for-production"
    === mysite/audit.py
    class Audit: ...
    === mysite/urls.py
    from django.conf import settings
    from django.contrib import admin
    from django.urls import include, path
    urlpatterns = [path(settings.ADMIN_PATH, admin.site.urls)]
    urlpatterns += [path("shop/", include("shop.urls"))]
    === shop/urls.py
    from django.urls import include, path, re_path
    from rest_framework.routers import DefaultRouter
    from . import views
    app_name = "shop"
    router = DefaultRouter()
    router.register("orders", views.Orders, basename="order")
    urlpatterns = [
        path("", login_required(views.home), name="home"),
        re_path(r"^pay/(?P<id>[0-9]+)/$", views.pay, name="pay"),
        path("new/", views.NewOrder.as_view()),
        path("api/", include(router.urls)),
    ]
    === shop/views.py
    from django.conf import settings
    from .models import Order
    def home(request):
        return Order.objects.all()[: settings.PAGE_SIZE]
    @require_POST
    def pay(request, id):
        order = get_object_or_404(Order, id=id)
        order.save()
    class NewOrder(LoginRequiredMixin, CreateView):
        model = Order
    class Orders(ReadOnlyModelViewSet):
        lookup_field = "number"
        @action(detail=True, methods=["post"], permission_classes=[IsOwner])
        def cancel(self, request, number):
            Order.objects.filter(number=number).delete()
    === shop/models.py
    from django.conf import settings
    from django.contrib.auth.models import AbstractUser
    from django.db import models
    class Dated(models.Model):
        created = models.DateTimeField()
        class Meta:
            abstract = True
    class Customer(AbstractUser):
        class Meta:
            db_table = "customers"
    class Order(Dated):
        customer = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE)
        tags = models.ManyToManyField("Tag")
    class OpenOrder(Order):
        class Meta:
            proxy = True
    class Tag(models.Model):
        word = models.CharField(primary_key=True)
    === shop/management/commands/sweep.py
    class Command(BaseCommand):
        def handle(self): ...
    === shop/tests.py
    def test_pay(client):
        client.post(reverse("shop:pay", args=[1]))
    """


@pytest.fixture(scope="module")
def inventory():
    return inventory_of(PROJECT)


def test_urls_are_followed_from_the_root(inventory):
    endpoints = named(inventory, "endpoint")
    assert {name: [guard.name for guard in e.guards][1:] for name, e in endpoints.items()} == {
        "ANY /shop/": ["login_required"],
        "POST /shop/pay/{id}/": [],
        "GET /shop/new/": ["LoginRequiredMixin"],
        "POST /shop/new/": ["LoginRequiredMixin"],
        "GET /shop/api/orders/": ["IsAdminUser"],
        "GET /shop/api/orders/{number}/": ["IsAdminUser"],
        "POST /shop/api/orders/{number}/cancel/": ["IsOwner"],
        "ANY /staff/{path}": [],
    }
    assert endpoints["ANY /shop/"].guards[0].symbol == "mysite/audit.py::Audit"
    assert endpoints["ANY /shop/"].handler == "shop/views.py::home"
    assert endpoints["ANY /staff/{path}"].context == "implicit"
    assert inventory.is_whole


def test_a_reversed_name_reaches_its_endpoint(inventory):
    assert [each.endpoint for each in inventory.of_kind(Kind.REQUEST)] == ["POST /shop/pay/{id}/"]


def test_models_and_their_uses(inventory):
    tables = named(inventory, "table")
    assert set(tables) == {"customers", "shop_order", "shop_tag", "shop_order_tags"}
    order = tables["shop_order"]
    assert [column.name for column in order.columns] == ["id", "created", "customer_id"]
    assert {relation.table for relation in order.relations} == {"customers", "shop_tag"}
    assert {use.symbol.partition("::")[2] for use in order.reads} == {"home", "pay", "NewOrder"}
    writers = {use.symbol.partition("::")[2] for use in order.writes}
    assert writers == {"pay", "NewOrder", "Orders.cancel"}
    assert tables["shop_order_tags"].context == "implicit"


def test_settings_and_commands(inventory):
    settings, variables = named(inventory, "setting"), named(inventory, "variable")
    assert (settings["PAGE_SIZE"].default, settings["SECRET_KEY"].default) == ("20", None)
    assert [use.symbol for use in settings["PAGE_SIZE"].reads] == ["shop/views.py::home"]
    assert {use.path for use in variables["SITE_ADMIN"].reads} == {
        "mysite/settings.py",
        "mysite/urls.py",
    }
    assert named(inventory, "command")["manage.py sweep"].handler.endswith("::Command.handle")


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        (r"^tags/?$", "tags"),
        (r"^a/(?P<slug>(\w|-)+)/feed\.xml$", "a/{slug}/feed.xml"),
        (r"^page/(\d+)/(?:by/(?P<who>[^/]+)/)?$", "page/{value}/by/{who}/"),
        (r"^files/.*", "files/{value}"),
    ],
)
def test_a_regular_expression_becomes_a_path(pattern, path):
    assert from_regex(pattern) == path


def test_patterns_that_pass_through_a_function_and_have_no_known_root():
    inventory = inventory_of("""
        === a/urls.py
        urlpatterns = [path("list/", view), path("x/", include([])), path("y/", include([]))]
        === b/urls.py
        def with_tools(patterns):
            return patterns + [path("tools/", view)]
        urlpatterns = [path("a/", include("a.urls"))]
        urlpatterns = with_tools(urlpatterns)
        """)
    assert set(named(inventory, "endpoint")) == {"ANY /a/list/", "ANY /tools/"}
    assert inventory.is_whole
