"""Every secret here is made up, and is put in place of § so that no scanner finds one."""

import base64
import json
import random
import socket
import string

import pytest

from codeloupe.text.masking import MASK, masked

rng = random.Random(3)
RANDOM = "".join(rng.choices(string.ascii_letters + string.digits, k=36))
HEX = rng.randbytes(16).hex()
ENCODED = base64.b64encode(b"lantern-keeper").decode()
WORD, MIXED, SYMBOLS = "lantern", "Lantern47Keeper", "l4nT!ern#9"

# The name or the place says that this is a password, whatever it looks like.
PASSWORDS = [
    'password = "§"',
    "db:\n  environment:\n    POSTGRES_PASSWORD: §\n    POSTGRES_DB: parcels",
    "environment:\n  - MYSQL_ROOT_PASSWORD=§\n  - TZ=UTC",
    "spring.mail.password=§\nspring.mail.port=587",
    "spring.mail.password=${MAIL_LOGIN:§}",
    "[database]\nuser = app\npassword = §",
    "DB_PASS=${DB_PASS:-§}",
    "export PGPASSWORD=§ && psql",
    "ENV REDIS_PASSWORD §",
    "ARG NPM_PASSWORD=§",
    "env:\n  - name: SMTP_PASSWORD\n    value: §\n  - name: SMTP_HOST\n    value: mail",
    'env:\n  - value: "§"\n    name: SMTP_PASSWORD',
    '[{"name": "DB_PASSWORD", "value": "§"}, {"name": "DB_HOST", "value": "db1"}]',
    "kind: Secret\nstringData:\n  anything: §\ntype: Opaque",
    "password: >-\n  §\nhost: db",
    "DBPassword:\n  Type: String\n  Default: §",
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    '"Server=db;Database=parcels;User Id=sa;Password=§;Encrypt=true"',
    "Driver={ODBC};Uid=app;Pwd=§;",
    "jdbc:postgresql://db/parcels?user=app&password=§&ssl=true",
    "amqp://app:§@queue:5672/main",
    "redis://:§@cache/0",
    'sql.Open("mysql", "app:§@tcp(db:3306)/parcels")',
    '"host=db user=app password=§ dbname=parcels"',
    "jdbc:oracle:thin:app/§@db:1521:main",
    'os.getenv("DB_PASSWORD", "§")',
    'password = os.environ.get(\n    "LOGIN",\n    "§",\n)',
    'env("DB_PASSWORD", default="§")',
    'const a = process.env.DB_PASSWORD || "§";',
    "connect(process.env['DB_PASS'] ?? '§')",
    'System.getenv().getOrDefault("DB_PASSWORD", "§")',
    'Optional.ofNullable(System.getenv("DB_PASSWORD")).orElse("§")',
    'val a = System.getenv("DB_PASSWORD") ?: "§"',
    'sys.env.getOrElse("DB_PASSWORD", "§")',
    'Environment.GetEnvironmentVariable("DB_PASSWORD") ?? "§"',
    'ENV.fetch("DB_PASSWORD") { "§" }',
    "'password' => env('DB_LOGIN', '§'),",
    "$a = getenv('DB_PASSWORD') ?: '§';",
    'env::var("DB_PASSWORD").unwrap_or_else(|_| "§".to_string())',
    'ProcessInfo.processInfo.environment["DB_PASSWORD"] ?? "§"',
    'const char *pw = getenv("DB_PW") ? getenv("DB_PW") : "§";',
    'flag.String("db-password", "§", "the password")',
    'parser.add_argument("--password", default="§")',
    '@Value("${mail.password:§}")',
    "define('DB_PASSWORD', '§');",
    '#define WIFI_PASSWORD "§"',
    'const DB_PASSWORD: &str = "§";',
    'var password string = "§"',
    'public string Password { get; set; } = "§";',
    'if password == "§":',
    'if ("§".equals(password)) {',
    'source.setPassword("§");',
    'smtp.login("robot@example.org", "§")',
    'requests.get(url, auth=("robot", "§"))',
    'DriverManager.getConnection(url, user, "§")',
    'new NetworkCredential("robot", "§")',
    "new mysqli('db', 'app', '§', 'parcels')",
    "mysql -h db -u app -p§ parcels",
    "mysqldump -u app \\\n  -p'§' parcels",
    "deploy --password § --verbose",
    "deploy --db-password=§",
    'command: ["redis-server", "--requirepass", "§"]',
    "keytool -list -storepass §",
    "java -Djavax.net.ssl.keyStorePassword=§ -jar app.jar",
    "docker login -u robot -p § registry.example.org",
    "echo '§' | docker login --password-stdin",
    "RUN echo 'root:§' | chpasswd",
    "sshpass -p § ssh db",
    "curl -u robot:§ https://example.org",
    "redis-cli -h cache -a § ping",
    "openssl pkcs12 -passin pass:§",
    "requirepass §",
    "machine example.org login robot password §",
    "ALTER ROLE app WITH LOGIN PASSWORD '§';",
    "create user 'app'@'%' identified by '§';",
    "CREATE USER app IDENTIFIED BY §;",
    "INSERT INTO users (name, password, age) VALUES ('ann', '§', 30);",
    "<server><id>main</id><password>§</password></server>",
    '<add key="SmtpPassword" value="§" />',
    '<property name="hibernate.connection.password">§</property>',
    "<property>\n  <name>db.password</name>\n  <value>§</value>\n</property>",
    "<key>Password</key>\n<string>§</string>",
    '<Resource username="app" password="§"/>',
    "| Host | Password | Port |\n|---|---|---|\n| db1 | `§` | 5432 |",
    "| User | app |\n| Password | § |",
    "System: Staging | User: app | Password: § | Port: 22",
    "user,password,role\nann,§,admin",
    "<tr><th>User</th><th>Password</th></tr>\n<tr><td>ann</td><td>§</td></tr>",
    "- **Password:** §",
    "The password is `§`.",
]
# Here only a value that is no plain word can be told from the text around it.
MIXED_VALUES = [
    "The password is §.",
    "The admin password for the staging server is §, so keep it safe.",
    "Sign in with the user ann and the password § on the first day.",
    "Log in as ann / § to begin.",
    "# the password was changed to §",
    "The API key is\n§",
    "Setting: Database password | Value: § | Owner: Ops",
    "| `DB_PASSWORD` | What the database asks for | § |",
    "| db1 | ann | § |\n| db2 | bob | none |",
    "      value: §\n    - name: PORT",
    'BILLING_KEY = "§"',
    'API_KEYS = ["§"]',
    'headers = {"X-Api-Key": "§"}',
    'jwt.sign(payload, "§")',
    'client = Billing("§")',
    "passwords:\n  ann: §",
    "    password = §",
    "Use § as the password.",
    'connect("db", "app", "§", "parcels")',
    'props.put(Context.SECURITY_CREDENTIALS, "§");',
    "aws configure set aws_secret_access_key §",
    "| Service | Credentials |\n|---|---|\n| db | ann / § |",
    'token = "§"\nsend("§")',
]
FORMS = [
    *((form, secret) for form in PASSWORDS for secret in (WORD, MIXED, SYMBOLS)),
    *((form, secret) for form in MIXED_VALUES for secret in (MIXED, SYMBOLS)),
    ("use § to clone", "ghp_" + RANDOM),
    ("the id is § here", "AKIA" + RANDOM[:16].upper()),
    ("mail with §", HEX + "-us12"),
    ('connect("§")', HEX),
    ('x = "§"', RANDOM),
    ("https://tiles.example/v2?z=3&appid=§&x=1", HEX),
    ('echo "db.example:5432:parcels:app:§" > ~/.pgpass', WORD),
    ('WEATHER_KEY = "§"', HEX),
    ("Authorization: Bearer §", HEX),
    ("Authorization: Basic §", ENCODED),
    ("https://maps.example.org/find?key=§&q=depot", HEX),
    ("https://§@errors.example.org/12", HEX),
    ("https://chat.example.org/hooks/§", HEX),
    ("postgres://app:§@db/main", "p@ss/w0rd"),
    ("password: §", "$lantern47Keeper"),
    ("password: §", "482913"),
    ("password=§", "Lan4(tern77"),
    ("passphrase: §", "lantern keeper at dawn"),
    ("data:\n  login: §\nkind: Secret", ENCODED),
    ("  login: §\ntype: Opaque", ENCODED),
    ("-----BEGIN PRIVATE " + "KEY-----\n§\n-----END PRIVATE KEY-----", RANDOM * 2),
    ('password = "§', MIXED),
    ('USERS = {"ann": "§"}', "Lantern4Keeper7"),
    ("  password: §", "LanternKeeper"),
    ("a:\n  password: §\nb:\n  password: §", "lantern_keeper"),
    ("DB_PASSWORD: §\nROOT_PASSWORD: §", "password"),
    ("DB_PASSWORD: §", "lantern_keeper"),
    ("smtps://ann@example.org:§@mail", WORD),
    ("run it with §", "acme_" + HEX),
    ("const uint8_t aes_key[] = {§};", ", ".join(["0x3a"] * 16)),
]
HARMLESS = [
    f"https://git.example/log?commit={HEX}",
    "'password' => 'required|min:12',",
    "const CHANGE_PASSWORD = 'account/CHANGE_PASSWORD'",
    "existingSecret: parcels-db",
    "password = request.form['password']",
    "token = self.next_token",
    "self.password = password",
    "    password = value",
    "connect(user=user, password=password, port=5432)",
    "def check(password: str, token: Token) -> bool:",
    "    password: SecretStr",
    "  password?: string;",
    "if password1 != password2:",
    'secret = os.environ["PARCEL_CODE_SECRET"]',
    'password = os.getenv("DB_PASSWORD", "")',
    'host = os.getenv("DB_HOST", "db1.example.org")',
    'password = input("Password: ").strip("x")',
    'log("password: " + hidden + " was refused")',
    'fields = ["password", "email"]',
    'PASSWORD_FIELD = "password"',
    'API_KEY = "${API_KEY}"',
    "password: ${{ secrets.DB_PASSWORD }}",
    "password: {{ .Values.db.password | quote }}",
    "DB_PASSWORD=$DB_PASSWORD",
    "POSTGRES_PASSWORD_FILE: /run/secrets/db",
    'password: "Enter your password"',
    "password: <your password>",
    "https://user:{password}@host",
    "https://example.org:8443/users/@ann",
    "PASSWORD_MIN_LENGTH = 12",
    "max_tokens = 4096",
    "token_lifetime: 3600",
    'token_url = "https://example.org/oauth2/token"',
    'CACHE_KEY = "parcels:v2"',
    'sorted(rows, key="created_at")',
    'token = "identifier"',
    'password_hasher = "pbkdf2_sha256"',
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-2024\n      key: pass",
    "- name: DB_HOST\n  value: db1\n- name: LOG_LEVEL\n  value: debug",
    "kind: ConfigMap\ndata:\n  mode: strict",
    "secrets:\n  - db-password",
    f'commit = "{HEX}{HEX[:8]}"',
    f'"integrity": "sha512-{RANDOM}=="',
    'order = "3f2b8c1e-9d4a-4e7b-8a6c-5f1d2e3c4b5a"',
    "class Base64UrlSha256DigestEncoder:",
    "mkdir -p build && docker run -p 8080:80 app && ssh -p 2222 db",
    "mysql -u app -p parcels",
    "CREATE TABLE users (name TEXT, password VARCHAR(255) NOT NULL);",
    "UPDATE users SET password = :password WHERE id = ?",
    '<input type="password" name="password" id="password1">',
    "The password is required, and the token is valid for 24 hours.",
    "Passwords must be hashed with Argon2id or PBKDF2, as REQ-114 and ISO27001 say.",
    "The password must have 12 characters. A locker is identified by its code.",
    "| Field | Type | Required |\n|---|---|---|\n| password | string | yes |",
    "ID: SEC-012 | Requirement: Passwords expire after 90 days | Priority: Must",
]


def numbered(text):
    return "\n".join(f"{number:>4} | {line}" for number, line in enumerate(text.split("\n"), 98))


def as_diff(text):
    return "@@ -0,0 +1 @@\n" + "\n".join(f"+{line}" for line in text.split("\n"))


def as_json(text):
    return json.dumps({"text": text + "\n"})


def with_crlf(text):
    return text.replace("\n", "\r\n") + "\r\n"


SHOWN = [str, numbered, as_diff, as_json, with_crlf]


@pytest.mark.parametrize("shown", SHOWN)
def test_a_secret_is_masked_and_nothing_around_it(shown):
    results = [(masked(shown(form.replace("§", secret))), form, secret) for form, secret in FORMS]
    wrong = [
        (got, secret) for got, form, secret in results if got != shown(form.replace("§", MASK))
    ]
    assert wrong == []


@pytest.mark.parametrize("shown", SHOWN)
def test_names_and_harmless_values_stay(shown):
    assert [masked(shown(text)) for text in HARMLESS if masked(shown(text)) != shown(text)] == []


def test_any_mixture_keeps_its_lines_and_is_not_changed_by_a_second_masking():
    rng = random.Random(1)
    pieces = [*(form.replace("§", secret) for form, secret in FORMS), *HARMLESS]
    for _ in range(150):
        whole = "\n".join(rng.sample(pieces, 6))
        text = whole[rng.randrange(20) : -rng.randrange(1, 20)]
        once = masked(text)
        assert once.count("\n") == text.count("\n")
        assert masked(once) == once


def test_no_key_is_verified_over_the_network(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    assert masked("xox" + "b-1234-5678-" + HEX) == MASK
