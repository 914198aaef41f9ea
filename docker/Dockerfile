# One image for web, worker and beat. Build it from the repository's root.
FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/corefboard && /opt/corefboard/bin/pip install -r requirements.txt
COPY . .
RUN /opt/corefboard/bin/pip install --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home --home-dir /data corefboard \
    && install -d -o corefboard -g corefboard -m 700 /data
COPY --from=build /opt/corefboard /opt/corefboard
ENV PATH=/opt/corefboard/bin:$PATH COREFBOARD_DATA=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
EXPOSE 8000
CMD ["corefboard", "serve", "--host", "0.0.0.0", "--port", "8000"]
