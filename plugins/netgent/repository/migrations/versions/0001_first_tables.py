import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _text(name: str, *, key: bool = False) -> sa.Column[str]:
    return sa.Column(name, sa.String(), primary_key=key, nullable=False)


def upgrade() -> None:
    def of_rule() -> list[sa.Column[str]]:
        return [_text("app", key=True), _text("rule_key", key=True)]

    op.create_table(
        "revision",
        *of_rule(),
        _text("id", key=True),
        _text("name"),
        sa.Column("format", sa.Integer(), nullable=False),
        _text("body"),
        sa.Column("parent", sa.String()),
        _text("cause"),
        _text("means"),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("made_s", sa.Float(), nullable=False),
    )
    op.create_index("ix_revision_id", "revision", ["id"])
    op.create_table(
        "proof",
        *of_rule(),
        _text("revision", key=True),
        _text("app_version", key=True),
        sa.Column("proven_s", sa.Float(), nullable=False),
    )
    op.create_table("pin", *of_rule(), _text("revision"))
    op.create_table("answer", _text("key", key=True), _text("body"))
