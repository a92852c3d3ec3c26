# Airflow on CeleryExecutor, with workers that share no disk. See docs/airflow.md.
# Put the variables marked `:?` in a file named .env beside this one.

x-airflow: &airflow
  build: .
  image: netgent
  init: true
  restart: unless-stopped
  env_file: .env # Also the place for NETGENT_SECRET_<APP>_<NAME> and NETGENT_MODEL.
  environment:
    AIRFLOW__API__BASE_URL: http://localhost:8080
    AIRFLOW__API__SECRET_KEY: ${API_SECRET:?}
    AIRFLOW__API_AUTH__JWT_SECRET: ${JWT_SECRET:?}
    AIRFLOW__CELERY__BROKER_URL: redis://redis:6379/0
    AIRFLOW__CELERY__RESULT_BACKEND: db+postgresql+psycopg://netgent:${POSTGRES_PASSWORD:?}@postgres/airflow
    AIRFLOW__CELERY__WORKER_CONCURRENCY: ${RUNS_PER_WORKER:-2}
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?}
    AIRFLOW__CORE__HOSTNAME_CALLABLE: airflow.utils.net.get_host_ip_address
    AIRFLOW__CORE__PARALLELISM: ${PARALLELISM:-32}
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://netgent:${POSTGRES_PASSWORD:?}@postgres/airflow
    AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT: 60
    AWS_ACCESS_KEY_ID: netgent
    AWS_DEFAULT_REGION: us-east-1
    AWS_ENDPOINT_URL: http://s3:9000
    AWS_SECRET_ACCESS_KEY: ${S3_PASSWORD:?}
    NETGENT_DATABASE_URL: postgresql+psycopg://netgent:${POSTGRES_PASSWORD:?}@postgres/netgent
    NETGENT_STORE: s3://netgent/store
  depends_on:
    set-up: {condition: service_completed_successfully}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment: {POSTGRES_USER: netgent, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?}"}
    configs: [{source: databases, target: /docker-entrypoint-initdb.d/databases.sql}]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, netgent], interval: 5s, retries: 24}

  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck: {test: [CMD, redis-cli, ping], interval: 5s, retries: 24}

  s3:
    image: minio/minio:RELEASE.2025-09-07T16-13-09Z
    restart: unless-stopped
    entrypoint: [sh, -c, "mkdir -p /data/netgent && exec minio server /data"]
    environment: {MINIO_ROOT_USER: netgent, MINIO_ROOT_PASSWORD: "${S3_PASSWORD:?}", MINIO_UPDATE: "off"}
    ports: ["127.0.0.1:9000:9000"]
    volumes: ["s3:/data"]

  set-up:
    <<: *airflow
    restart: "no"
    command: [sh, -c, "airflow db migrate && netgent airflow apply"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
      s3: {condition: service_started}

  api-server:
    <<: *airflow
    command: [airflow, api-server]
    ports: ["127.0.0.1:8080:8080"]

  dag-processor:
    <<: *airflow
    command: [airflow, dag-processor]

  scheduler:
    <<: *airflow
    command: [airflow, scheduler]

  worker:
    <<: *airflow
    command: [airflow, celery, worker]
    deploy: {replicas: 2}
    # Each run makes network and mount namespaces, sets their sysctls and opens a TAP device.
    cap_add: [NET_ADMIN, SYS_ADMIN]
    security_opt: [apparmor=unconfined, systempaths=unconfined]
    devices: [/dev/net/tun]
    shm_size: 1g
    stop_grace_period: 1m

configs:
  databases: {content: CREATE DATABASE airflow;}

volumes:
  postgres:
  s3:
