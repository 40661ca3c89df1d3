FROM python:3.11.13-slim-bookworm AS build
WORKDIR /src
COPY requirements/run.txt .
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir -r run.txt
COPY pyproject.toml README.md ./
COPY app app
COPY static static
COPY templates templates
# The server uses only Plotly's script, so its large Python half can go.
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps . \
    && /opt/venv/bin/pip uninstall -y pip setuptools narwhals \
    && cd /opt/venv/lib/python3.11/site-packages \
    && find plotly _plotly_utils -type f ! -name plotly.min.js -delete \
    && find plotly _plotly_utils -type d -empty -delete \
    && find numpy -type d -name tests -prune -exec rm -r {} +

FROM python:3.11.13-slim-bookworm
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PYTHONDONTWRITEBYTECODE=1 SHUFFLESCOPE_HOST=0.0.0.0 PORT=8000
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD ["python", "-c", "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.environ['PORT'])); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
CMD ["shufflescope"]
