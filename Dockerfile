FROM debian:bookworm-slim

WORKDIR /opt/netgent
COPY . .
RUN UV_NO_CACHE=1 scripts/setup --no-dev --extra celery --extra postgres \
    && rm -rf /var/lib/apt/lists/*

ENV PATH=/opt/netgent/.venv/bin:$PATH \
    AIRFLOW_HOME=/var/lib/airflow \
    AIRFLOW__CORE__DAGS_FOLDER=/opt/netgent/dags \
    AIRFLOW__CORE__LOAD_EXAMPLES=False \
    NETGENT_HOME=/var/lib/netgent

# It runs as root, because each run makes network namespaces: the container also needs the
# capabilities that compose.yaml gives its workers.
CMD ["netgent", "doctor"]
