# See docs/teams.md.
FROM python:3.14-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends git openssh-client tesseract-ocr \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml requirements.txt README.md /tmp/codeloupe/
COPY src /tmp/codeloupe/src
COPY sample_repos/library /tmp/codeloupe/sample_repos/library
RUN pip install --no-cache-dir --constraint /tmp/codeloupe/requirements.txt /tmp/codeloupe \
    && rm -r /tmp/codeloupe

RUN useradd --create-home --uid 1000 codeloupe && install -d -o codeloupe /data
USER 1000
ENV CODELOUPE_HOME=/data/home HF_HOME=/data/models
VOLUME /data
EXPOSE 8501

HEALTHCHECK --start-period=60s CMD ["python", "-c", \
    "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["codeloupe", "--host", "0.0.0.0", "--server.headless", "true"]
