"""The user's environment variables that a check may see. Its output can go to the model."""

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from pydantic import SecretStr

from codeloupe.settings import Settings
from codeloupe.text.masking import masked

_SHORTEST_KEY = 8  # a local server's placeholder, such as "x", is in every other variable

# Folders, versions and switches, which hold no credentials.
_PLAIN = """
    PATH HOME USER LOGNAME SHELL HOSTNAME TERM TZ LANG LANGUAGE LC_* TMPDIR TMP TEMP DISPLAY
    WAYLAND_DISPLAY XDG_*_HOME XDG_*_DIRS XDG_RUNTIME_DIR LD_LIBRARY_PATH DYLD_*_PATH
    SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE NO_PROXY
    DEVELOPER_DIR SDKROOT MACOSX_DEPLOYMENT_TARGET HOMEBREW_PREFIX __CF_USER_TEXT_ENCODING
    NIX_PATH NIX_PROFILES NIX_SSL_CERT_FILE NIX_CC NIX_CFLAGS_COMPILE NIX_LDFLAGS LOCALE_ARCHIVE
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT OS USERNAME USERDOMAIN USERPROFILE HOMEDRIVE
    HOMEPATH APPDATA LOCALAPPDATA PROGRAMDATA ALLUSERSPROFILE PUBLIC PROGRAMFILES* PROGRAMW6432
    COMMONPROGRAM* COMPUTERNAME NUMBER_OF_PROCESSORS PROCESSOR_* PSMODULEPATH MSYSTEM
    INCLUDE LIB LIBPATH VSINSTALLDIR VCINSTALLDIR VCTOOLSINSTALLDIR VISUALSTUDIOVERSION
    WINDOWSSDKDIR WINDOWSSDKVERSION VCPKG_ROOT
    CC CXX AR CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH PKG_CONFIG_PATH
    CMAKE_PREFIX_PATH CMAKE_GENERATOR CMAKE_TOOLCHAIN_FILE OPENSSL_DIR LIBCLANG_PATH
    OMP_NUM_THREADS CUDA_HOME CUDA_PATH CUDA_VISIBLE_DEVICES
    ASDF_DIR ASDF_DATA_DIR ASDF_*_VERSION MISE_DATA_DIR SDKMAN_DIR
    VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV CONDA_EXE PYENV_ROOT PYENV_VERSION PYTHONPATH
    PYTHONHOME PYTHONUSERBASE PYTHONNOUSERSITE PYTHONUTF8 PYTHONHASHSEED PYTHONWARNINGS
    PYTHONUNBUFFERED DJANGO_SETTINGS_MODULE PIP_CONFIG_FILE PIP_CACHE_DIR PIP_CERT
    PIP_TRUSTED_HOST UV_CACHE_DIR UV_PYTHON UV_PYTHON_INSTALL_DIR UV_OFFLINE UV_NATIVE_TLS
    POETRY_HOME POETRY_CACHE_DIR POETRY_VIRTUALENVS_*
    NODE_PATH NODE_ENV NODE_EXTRA_CA_CERTS NVM_DIR NVM_BIN NVM_HOME NVM_SYMLINK FNM_DIR VOLTA_HOME
    PNPM_HOME COREPACK_HOME BUN_INSTALL DENO_DIR NPM_CONFIG_CACHE NPM_CONFIG_PREFIX
    NPM_CONFIG_CAFILE YARN_CACHE_FOLDER PLAYWRIGHT_BROWSERS_PATH CHROME_BIN
    JAVA_HOME JAVA_HOME_* JDK_HOME CLASSPATH M2_HOME MAVEN_HOME GRADLE_HOME GRADLE_USER_HOME
    KOTLIN_HOME SCALA_HOME ANDROID_HOME ANDROID_SDK_ROOT ANDROID_NDK_HOME
    GOROOT GOPATH GOBIN GOCACHE GOMODCACHE GOENV GOOS GOARCH GOTOOLCHAIN GO111MODULE GOPRIVATE
    GONOPROXY GONOSUMDB GOINSECURE GOEXPERIMENT CGO_ENABLED
    CARGO_HOME CARGO_TARGET_DIR CARGO_BUILD_TARGET CARGO_BUILD_JOBS CARGO_NET_OFFLINE RUSTUP_HOME
    RUSTUP_TOOLCHAIN RUSTC RUSTC_WRAPPER RUST_BACKTRACE
    DOTNET_ROOT* DOTNET_CLI_HOME DOTNET_CLI_TELEMETRY_OPTOUT DOTNET_NOLOGO DOTNET_ROLL_FORWARD
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT NUGET_PACKAGES MSBUILDSDKSPATH
    GEM_HOME GEM_PATH RBENV_ROOT RBENV_VERSION RUBYLIB BUNDLE_PATH COMPOSER_HOME PHPRC
    PHP_INI_SCAN_DIR
"""
# Addresses and options, in which people also put credentials.
_SCREENED = """
    HTTP_PROXY HTTPS_PROXY ALL_PROXY PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS UV_INDEX
    UV_DEFAULT_INDEX UV_INDEX_URL UV_EXTRA_INDEX_URL NPM_CONFIG_REGISTRY YARN_REGISTRY
    YARN_NPM_REGISTRY_SERVER GOPROXY GOSUMDB CFLAGS CXXFLAGS CPPFLAGS LDFLAGS NODE_OPTIONS
    JAVA_OPTS JAVA_TOOL_OPTIONS MAVEN_OPTS GRADLE_OPTS SBT_OPTS GOFLAGS CGO_CFLAGS CGO_LDFLAGS
    RUSTFLAGS RUBYOPT
"""
_USER_INFO = re.compile(r"(?:(?<=://)|^(?!\S*://))(?:(?!://)\S)*@")


def inherited(settings: Settings) -> dict[str, str]:
    """What the user listed is passed whole. Codeloupe's own keys are never passed."""
    whole = [*_PLAIN.split(), *_listed(settings)]
    variables = {}
    for name, value in os.environ.items():
        if _matches(name, whole):
            variables[name] = value
        elif _matches(name, _SCREENED.split()):
            value = _USER_INFO.sub("", value)
            if masked(value) == value:
                variables[name] = value
    keys = _own_keys(settings)
    return {name: value for name, value in variables.items() if not any(k in value for k in keys)}


def known_secrets(settings: Settings) -> list[str]:
    """Values to take out of a check's output, where they may stand with no name beside them."""
    listed = _listed(settings)
    passed = [
        value
        for name, value in os.environ.items()
        if _matches(name, listed) and masked(f"{name}={value}") != f"{name}={value}"
    ]
    return sorted([*_own_keys(settings), *passed], key=len, reverse=True)


def _own_keys(settings: Settings) -> list[str]:
    keys = (v.get_secret_value() for v in vars(settings).values() if isinstance(v, SecretStr))
    return [key for key in keys if len(key) >= _SHORTEST_KEY]


def _listed(settings: Settings) -> list[str]:
    return settings.check_variables.upper().replace(",", " ").split()


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.upper(), pattern) for pattern in patterns)
