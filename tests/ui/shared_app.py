"""`streamlit run app.py`, taking each test's environment from its input, so it starts only once."""

import json
import os
import sys
import threading

import streamlit as st
from streamlit.web import cli


def follow_environments(replies):
    for line in sys.stdin:
        st.cache_resource.clear()  # which closes the last test's workbench
        st.cache_data.clear()
        environment = json.loads(line)
        os.environ.update(environment)
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        print("ready", file=replies, flush=True)


if __name__ == "__main__":
    threading.Thread(target=follow_environments, args=(sys.stdout,), daemon=True).start()
    sys.stdout = sys.stderr
    cli.main(["run", "app.py", "--server.headless=true", *sys.argv[1:]])
