FROM python:3.11-slim-bookworm AS build
WORKDIR /src
COPY requirements/run.txt .
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir -r run.txt
COPY pyproject.toml README.md ./
COPY app app
COPY static static
COPY templates templates
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps . && /opt/venv/bin/pip uninstall -y pip setuptools

FROM python:3.11-slim-bookworm
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PYTHONDONTWRITEBYTECODE=1
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
  CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
CMD ["shufflescope", "serve", "--host", "0.0.0.0"]
