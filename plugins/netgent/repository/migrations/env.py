from alembic import context

context.configure(
    connection=context.config.attributes["connection"],
    render_as_batch=True,
    transactional_ddl=True,
    version_table="netgent_version",
)
with context.begin_transaction():
    context.run_migrations()
